const verbs = ['create', 'delete', 'get', 'list', 'patch', 'watch'];
const served = (kind, plural, namespaced = true) => ({
  kind,
  version: 'v1',
  plural,
  namespaced,
  shortNames: [],
  categories: [],
  verbs,
});

export const CONFIG_MAPS = served('ConfigMap', 'configmaps');
export const SERVICE_ACCOUNTS = served('ServiceAccount', 'serviceaccounts');

export const KINDS = [
  served('Namespace', 'namespaces', false),
  CONFIG_MAPS,
  SERVICE_ACCOUNTS,
  served('Secret', 'secrets'),
  // No rule has to do with it. It is only ever a dependent.
  served('LimitRange', 'limitranges'),
];
