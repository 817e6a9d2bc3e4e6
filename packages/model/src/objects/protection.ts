import { z } from 'zod';
import { keepMarkOf } from '../conventions/read-marks.ts';
import { digText, type Json } from '../json/json.ts';
import { CRD, type Kind, NAMESPACE, splitKind } from '../kinds/kind.ts';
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

/** Losing one of these loses much else, so none goes as a mere dependent or content of another. */
export const NAMED_ONLY: readonly Kind[] = [NAMESPACE, CRD, 'PersistentVolume', 'PersistentVolumeClaim'];

export function protectionMarksOf(kind: Kind, body: Json | undefined, decider?: number): ProtectionMarks {
  const label = (key: string): string | undefined => digText(body, 'metadata', 'labels', key);
  const isBootstrap =
    splitKind(kind).group === 'rbac.authorization.k8s.io' &&
    label('kubernetes.io/bootstrapping') === 'rbac-defaults';
  const isSextons = ['name', 'part-of'].some((key) => label(`app.kubernetes.io/${key}`) === 'sexton');
  return {
    keptBy: keepMarkOf(body, decider),
    partOf: isBootstrap ? 'bootstrap-rbac' : isSextons ? 'sexton' : null,
  };
}

/** Why an object is protected, as words that can follow its name; null if it is not. */
export function whyProtected(
  object: ObjectName & ProtectionMarks,
  { protect, unprotect, home }: Protection,
  namedKinds: readonly Kind[],
): string | null {
  if (protect.some((pattern) => covers(pattern, object))) return 'is protected by --protect';
  if (unprotect.some((pattern) => covers(pattern, object))) return null;
  const { kind, name, partOf } = object;
  const namespace = kind === NAMESPACE ? name : object.namespace;
  const isSextonsApi = (kind === CRD ? name : kind).endsWith('.sexton.dev');

  if (namespace.startsWith('kube-')) return "belongs to Kubernetes' own namespaces";
  if (kind === NAMESPACE && name === 'default') return 'is the default Namespace';
  if (kind === 'Node') return 'is a Node';
  if (partOf === 'bootstrap-rbac') return "is part of the API server's bootstrap RBAC";
  if (partOf === 'sexton' || isSextonsApi || namespace === home)
    return "is part of Sexton's own installation";
  return NAMED_ONLY.includes(kind) && !namedKinds.includes(kind)
    ? `goes only with a rule or a teardown that names ${kind}`
    : null;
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
