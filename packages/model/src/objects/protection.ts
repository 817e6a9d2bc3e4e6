import { z } from 'zod';
import { labelOf } from '../conventions/metadata.ts';
import { keepMarkOf } from '../conventions/read-marks.ts';
import type { Json } from '../json/json.ts';
import { CRD, EXTERNAL_RESOURCE, type Kind, NAMESPACE, splitKind } from '../kinds/kind.ts';
import { Problem } from '../problem.ts';
import { matchesPattern } from '../text/pattern.ts';
import type { ObjectName } from './identity.ts';

/** What an object's own metadata says about protecting it. */
export const protectionMarks = z.object({
  /** The key of its keep mark. */
  keptBy: z.string().nullable(),
  partOf: z.enum(['bootstrap-rbac', 'sexton']).nullable(),
});
export type ProtectionMarks = z.infer<typeof protectionMarks>;

/** Some objects, by name. Null is any; `*` in a namespace or a name is any text. */
export const objectPattern = z.object({
  kind: z.string().nullable(),
  namespace: z.string().nullable(),
  name: z.string().nullable(),
});
export type ObjectPattern = z.infer<typeof objectPattern>;

/** How the operator has changed what is protected. */
export const protection = z.object({
  protect: z.array(objectPattern),
  unprotect: z.array(objectPattern),
  /** The namespace that Sexton is installed in. */
  home: z.string().nullable(),
  /** Kinds that are not listed for a blast radius; `*` is every kind. */
  skipLists: z.array(z.string()),
});
export type Protection = z.infer<typeof protection>;

export const DEFAULT_PROTECTION: Protection = { protect: [], unprotect: [], home: null, skipLists: [] };

/** Deleting one of these destroys much else, so a rule or a teardown must name the kind to delete it, even indirectly. */
export const NAMED_ONLY: readonly Kind[] = [NAMESPACE, CRD, 'PersistentVolume', 'PersistentVolumeClaim'];

export function protectionMarksOf(kind: Kind, body: Json | undefined, decider?: number): ProtectionMarks {
  const isBootstrap =
    splitKind(kind).group === 'rbac.authorization.k8s.io' &&
    labelOf(body, 'kubernetes.io/bootstrapping') === 'rbac-defaults';
  const isSextons = ['name', 'part-of'].some((key) => labelOf(body, `app.kubernetes.io/${key}`) === 'sexton');
  return {
    keptBy: keepMarkOf(body, decider),
    partOf: isBootstrap ? 'bootstrap-rbac' : isSextons ? 'sexton' : null,
  };
}

type BuiltInCause = 'system-namespace' | 'default-namespace' | 'node' | 'bootstrap-rbac' | 'sexton';

export type ProtectionCause =
  { readonly type: 'protect-flag' | BuiltInCause } | { readonly type: 'named-only'; readonly kind: Kind };

/** Why an object is protected; null if it is not. */
export function whyProtected(
  object: ObjectName & ProtectionMarks,
  { protect, unprotect, home }: Protection,
  namedKinds: readonly Kind[],
): ProtectionCause | null {
  if (protect.some((pattern) => covers(pattern, object))) return { type: 'protect-flag' };
  if (unprotect.some((pattern) => covers(pattern, object))) return null;
  const { kind, name, partOf } = object;
  const namespace = kind === NAMESPACE ? name : object.namespace;
  const isSextonsApi = kind !== EXTERNAL_RESOURCE && (kind === CRD ? name : kind).endsWith('.sexton.dev');

  if (namespace.startsWith('kube-')) return { type: 'system-namespace' };
  if (kind === NAMESPACE && name === 'default') return { type: 'default-namespace' };
  if (kind === 'Node') return { type: 'node' };
  if (partOf === 'bootstrap-rbac') return { type: 'bootstrap-rbac' };
  if (partOf === 'sexton' || isSextonsApi || namespace === home) return { type: 'sexton' };
  return NAMED_ONLY.includes(kind) && !namedKinds.includes(kind) ? { type: 'named-only', kind } : null;
}

/** A pattern that names a Namespace covers what is in it too. */
function covers({ kind, namespace, name }: ObjectPattern, object: ObjectName): boolean {
  const fits = (pattern: string | null, text: string): boolean =>
    pattern === null || (text !== '' && matchesPattern(pattern, text));
  if (kind === NAMESPACE && name !== null && fits(name, object.namespace)) return true;
  return (
    (kind === null || kind === object.kind) && fits(namespace, object.namespace) && fits(name, object.name)
  );
}

/** Reads `KIND`, `KIND/NAME` or `KIND/NAMESPACE/NAME`. The kind is left as it was spelled. */
export function parseObjectPattern(text: string): ObjectPattern {
  const [kind = '', ...rest] = text.split('/');
  if (rest.length > 2 || [kind, ...rest].includes('')) {
    throw new Problem(
      'input',
      `Cannot read "${text}" as objects. Write KIND, KIND/NAME or KIND/NAMESPACE/NAME, as in secret/shop/tls-*.`,
    );
  }
  return { kind: kind === '*' ? null : kind, namespace: rest.at(-2) ?? null, name: rest.at(-1) ?? null };
}
