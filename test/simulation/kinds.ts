const verbs = ['create', 'delete', 'get', 'list', 'patch', 'watch'];
export const served = (kind, plural, namespaced = true) => ({
  kind,
  version: 'v1',
  plural,
  namespaced,
  shortNames: [],
  categories: [],
  verbs,
});

export const SECRETS = served('Secret', 'secrets');
const NAMESPACES = served('Namespace', 'namespaces', false);
export const CONFIG_MAPS = served('ConfigMap', 'configmaps');
export const SERVICE_ACCOUNTS = served('ServiceAccount', 'serviceaccounts');

export const KINDS = [
  NAMESPACES,
  CONFIG_MAPS,
  SERVICE_ACCOUNTS,
  SECRETS,
  // No rule has to do with it. It is only ever a dependent.
  served('LimitRange', 'limitranges'),
];
