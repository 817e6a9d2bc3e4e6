import { z } from 'zod';
import { groupBy } from '../collections.ts';
import { dig, digList, digText, isJsonObject, type Json, type JsonObject } from '../json/json.ts';
import { isCustomKind } from '../kinds/built-in-kinds.ts';
import { type Kind, RULE_KINDS, splitKind } from '../kinds/kind.ts';
import { isClusterMade } from '../objects/cluster-made.ts';
import { addressOf, type ObjectName } from '../objects/identity.ts';
import { qualifiedNamesInArguments, wordsInArguments } from '../objects/pod-template.ts';
import { REDACTED } from '../secrets/secret-values.ts';
import { matchesPattern } from '../text/pattern.ts';
import {
  ANY_KIND,
  BINDINGS,
  CLAIM,
  CLUSTER_ROLE,
  NAMING_ANNOTATION,
  POD_SPECS,
  REFERENCE_PATHS,
} from './reference-paths.ts';

/** Each is a key, which is written as an address. Its kind or its namespace is `*` where the referrer does not say. */
export const references = z.object({
  /** What the object refers to. */
  to: z.array(z.string()),
  /** The keys that mean this object, beside those with its name. */
  as: z.array(z.string()),
});
export type References = z.infer<typeof references>;

export const NO_REFERENCES: References = { to: [], as: [] };

const ANY_NAMESPACE = '*';
const CLUSTER_SCOPED_TARGETS: readonly Kind[] = [CLUSTER_ROLE, 'PersistentVolume'];
/** Text that may be a name, where nothing says that it is one. Numbers and switches are taken for what they look like. */
const LIKE_A_NAME = /^(?![\d.]+$|true$|false$)[a-z0-9][a-z0-9.:-]{0,252}$/;

const PATHS_BY_KIND = groupBy(
  REFERENCE_PATHS.map(([from, path, to]) => ({
    from,
    to,
    steps: path.split('.').map((step) => step.split('|')),
  })),
  ({ from }) => from,
);

/** What an object refers to. The body must have been redacted, as any text in a custom resource can end up in a key. */
export function referencesOf(object: ObjectName, body: JsonObject): References {
  const { kind } = object;
  const namespace = object.namespace || ANY_NAMESPACE;
  const to = new Set<string>();
  const refer = (target: ObjectName): unknown => isClusterMade(target) || to.add(addressOf(target));
  const mention = (text: string, home = namespace): void => {
    for (const part of text.split(/,\s*/)) {
      const [name = '', stated = home, ...rest] = part.split('/').reverse();
      if (rest.length === 0 && LIKE_A_NAME.test(name) && (stated === home || LIKE_A_NAME.test(stated)))
        // What comes before a slash can be a kind as well as a namespace.
        for (const each of [home, stated]) refer({ kind: ANY_KIND, namespace: each, name });
    }
  };

  for (const { steps, to: target } of PATHS_BY_KIND.get(kind) ?? [])
    for (const value of valuesAt(body, steps)) {
      const name = typeof value === 'string' ? value : digText(value, 'name');
      const stated = digText(value, 'kind');
      const home = CLUSTER_SCOPED_TARGETS.includes(target) ? '' : digText(value, 'namespace') || namespace;
      if (name && (stated === undefined || stated === splitKind(target).name))
        refer({ kind: home === ANY_NAMESPACE ? ANY_KIND : target, namespace: home, name });
    }
  for (const [key, value] of Object.entries(dig(body, 'metadata', 'annotations') ?? {}))
    if (typeof value === 'string' && NAMING_ANNOTATION.test(key)) mention(value);
  if (POD_SPECS.has(kind) && !isReplica(kind, body)) {
    const workload = { kind, content: kind === 'PodTemplate' ? { spec: body } : body };
    for (const word of [...wordsInArguments(workload), ...qualifiedNamesInArguments(workload)]) mention(word);
  }
  if (canNameAnything(kind))
    for (const [text, homes, field] of textsIn(body, namespace))
      for (const home of homes)
        if (text === REDACTED && /secret$/i.test(field)) to.add(hiddenSecretIn(home));
        else mention(text, home);

  const indirect = INDIRECT.get(kind)?.(object, body);
  for (const key of indirect?.to ?? []) to.add(key);
  const as = indirect?.as ?? [];
  return to.size + as.length === 0 ? NO_REFERENCES : { to: [...to].sort(), as: as.toSorted() };
}

/** Such a Pod has the arguments of its maker's template. Other makers can change their templates, or have none. */
function isReplica(kind: Kind, body: JsonObject): boolean {
  const isMaker = (owner: Json): boolean =>
    dig(owner, 'controller') === true &&
    ['apps/v1 ReplicaSet', 'batch/v1 Job'].includes(
      `${digText(owner, 'apiVersion')} ${digText(owner, 'kind')}`,
    );
  return kind === 'Pod' && digList(body, 'metadata', 'ownerReferences').some(isMaker);
}

/** Whether any text in a kind's objects counts as a reference. A report names what it is about, and does not use it. */
export function canNameAnything(kind: Kind): boolean {
  return isCustomKind(kind) && !RULE_KINDS.includes(kind) && !splitKind(kind).name.endsWith('Report');
}

/** The keys that mean an object by its name, if it is in a namespace. */
export function keysNaming({ kind, namespace, name }: ObjectName): string[] {
  const loose = [namespace, ANY_NAMESPACE].map((each) =>
    addressOf({ kind: ANY_KIND, namespace: each, name }),
  );
  return [addressOf({ kind, namespace, name }), ...(namespace ? loose : [])];
}

const hiddenSecretIn = (namespace: string): string =>
  addressOf({ kind: 'Secret', namespace, name: REDACTED });

export const isHidingKey = (key: string): boolean => key.endsWith(`/${REDACTED}`);

/** The keys that may mean an object. A field such as `basicAuth.secret` holds either a secret or a Secret's name, and is redacted. */
export function keysHiding({ kind, namespace }: ObjectName): string[] {
  return kind === 'Secret' ? [namespace, ANY_NAMESPACE].map(hiddenSecretIn) : [];
}

/** For a key that gives no kind: its name, and whether it can mean an object of that name in some namespace. */
export function mentionIn(key: string): { name: string; fits(namespace: string): boolean } | undefined {
  const [kind, home, name] = key.split('/');
  if (kind !== ANY_KIND || name === undefined) return undefined;
  return { name, fits: (namespace) => namespace === '' || home === ANY_NAMESPACE || home === namespace };
}

type Indirect = (object: ObjectName, body: JsonObject) => Partial<References>;

/** A binding can name an account by the user that it signs in as. */
const accountsAsUsers: Indirect = (_binding, body) => ({
  to: digList(body, 'subjects').flatMap((subject) => {
    const [, namespace, name] =
      /^system:serviceaccount:([^:/]+):([^:/]+)$/.exec(digText(subject, 'name') ?? '') ?? [];
    return namespace && name ? addressOf({ kind: 'ServiceAccount', namespace, name }) : [];
  }),
});

/** References that are not by name. Both ends make the same key. */
const INDIRECT = new Map<Kind, Indirect>([
  ...BINDINGS.map((kind) => [kind, accountsAsUsers] as const),
  // A StatefulSet takes up a claim of any ordinal again when it is scaled up.
  [
    'StatefulSet.apps',
    ({ namespace, name }, body) => ({
      to: digList(body, 'spec', 'volumeClaimTemplates').map((template) =>
        addressOf({ kind: CLAIM, namespace, name: `${digText(template, 'metadata', 'name')}-${name}-#` }),
      ),
    }),
  ],
  [
    CLAIM,
    (claim) => ({
      as: /-\d+$/.test(claim.name) ? [addressOf({ ...claim, name: claim.name.replace(/\d+$/, '#') })] : [],
    }),
  ],
  [
    'Pod',
    ({ namespace, name }, body) => ({
      to: digList(body, 'spec', 'volumes').flatMap((volume) =>
        dig(volume, 'ephemeral')
          ? addressOf({ kind: CLAIM, namespace, name: `${name}-${digText(volume, 'name')}` })
          : [],
      ),
    }),
  ],
  // A role counts as aggregated if it has any label that the selector mentions, whatever its value.
  [
    CLUSTER_ROLE,
    (_role, body) => {
      const keyOf = (label: string | undefined): string =>
        addressOf({ kind: CLUSTER_ROLE, namespace: '', name: `label:${label}` });
      const selected = digList(body, 'aggregationRule', 'clusterRoleSelectors').flatMap((selector) => [
        ...Object.keys(dig(selector, 'matchLabels') ?? {}),
        ...digList(selector, 'matchExpressions').map((each) => digText(each, 'key')),
      ]);
      return { to: selected.map(keyOf), as: Object.keys(dig(body, 'metadata', 'labels') ?? {}).map(keyOf) };
    },
  ],
]);

function valuesAt(root: Json, steps: readonly (readonly string[])[]): Json[] {
  let values = [root];
  for (const keys of steps) {
    const next: Json[] = [];
    for (const value of values) {
      if (!isJsonObject(value)) continue;
      for (const key of keys) {
        const found = key.includes('*')
          ? Object.keys(value).filter((each) => matchesPattern(key, each))
          : [key];
        for (const each of found) {
          const child = value[each];
          if (Array.isArray(child)) for (const item of child) next.push(item);
          else if (child) next.push(child);
        }
      }
    }
    if (next.length === 0) return next;
    values = next;
  }
  return values;
}

/** Each text of a custom resource, with the namespaces in which it may name something: its own, and any that stands beside it. */
function* textsIn(
  { apiVersion: _a, kind: _k, metadata: _m, status = null, ...rest }: JsonObject,
  own: string,
): Generator<[text: string, homes: string[], field: string]> {
  const pending: [value: Json, homes: string[], isStatus: boolean, field: string][] = [
    [rest, [own], false, ''],
    [status, [own], true, ''],
  ];
  for (const [value, homes, isStatus, under] of pending) {
    if (typeof value === 'string') yield [value, homes, under];
    else if (Array.isArray(value)) for (const item of value) pending.push([item, homes, isStatus, under]);
    else if (isJsonObject(value)) {
      const stated = Object.entries(value).flatMap(([key, field]) =>
        /namespace$/i.test(key) && typeof field === 'string' && LIKE_A_NAME.test(field) ? field : [],
      );
      const inner = stated.length > 0 && own !== ANY_NAMESPACE ? [own, ...stated] : homes;
      for (const [key, field] of Object.entries(value))
        if (!isStatus || key !== 'conditions') pending.push([field, inner, isStatus, key]);
    }
  }
}
