import { createHash } from 'node:crypto';
import { z } from 'zod';
import { NAMESPACE } from '../kinds/kind.ts';

export const NAMESPACE_NAME = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;

/** What any kind allows. Most allow less. */
export const OBJECT_NAME = /^(?!\.\.?$)[^/%\p{Cc}]{1,253}$/u;

/** Where an object lives. The namespace is empty for a cluster-scoped kind. */
export const objectName = z.object({ kind: z.string(), namespace: z.string(), name: z.string() });
export type ObjectName = z.infer<typeof objectName>;

/** One object. Another that is later created under the same name has another uid. */
export const identity = objectName.extend({ uid: z.string() });
export type Identity = z.infer<typeof identity>;

/** Exactly the object that a write may touch. */
export const target = identity.extend({ resourceVersion: z.string() });
export type Target = z.infer<typeof target>;

/**
 * What a downstream says about its trigger. Without a uid it names whatever has that name. With
 * only a uid, the name is empty, and it takes a list to look for it.
 */
export const triggerRef = objectName.extend({ uid: z.string().nullable() });
export type TriggerRef = z.infer<typeof triggerRef>;

/** Begins a uid or a version that Sexton made up, for an object that its API server gave none. */
export const STAND_IN = 'none-';

/** Such an object is recorded like any other, but no write to it can be made conditional. */
export function hasStandIn({ uid, resourceVersion }: Pick<Target, 'uid' | 'resourceVersion'>): boolean {
  return uid.startsWith(STAND_IN) || resourceVersion.startsWith(STAND_IN);
}

/** The log adds to a stand-in uid the position at which the object first appeared. This gives it as a list shows it. */
export function uidAsListed(uid: string): string {
  return uid.startsWith(STAND_IN) ? uid.replace(/\.\d+$/, '') : uid;
}

const NUMERIC = /^\d+$/;

/**
 * Orders two versions of one resource type. They can be 128 bits wide, and an extension server
 * may use text that has no order at all.
 */
export function compareVersions(candidate: string, known: string): 'older' | 'same' | 'newer' | 'unordered' {
  if (candidate === known) return 'same';
  if (!NUMERIC.test(candidate) || !NUMERIC.test(known)) return 'unordered';
  return BigInt(candidate) > BigInt(known) ? 'newer' : 'older';
}

/** Keys are indexed, and an index entry must fit in a third of a Postgres page. */
const MAX_KEY_LENGTH = 600;

/** The text itself, or for one too long to index, its start and its digest. */
export function boundedKey(text: string): string {
  if (text.length <= MAX_KEY_LENGTH) return text;
  return `${text.slice(0, 100)}#${createHash('sha256').update(text).digest('hex')}`;
}

/** A name as one key: `Deployment.apps/shop/web`. */
export function addressOf({ kind, namespace, name }: ObjectName): string {
  return boundedKey(`${kind}/${namespace}/${name}`);
}

export function identityOf({ kind, namespace, name, uid }: Identity): Identity {
  return { kind, namespace, name, uid };
}

export function targetOf({ kind, namespace, name, uid, resourceVersion }: Target): Target {
  return { kind, namespace, name, uid, resourceVersion };
}

export function nameOf({ kind, namespace, name }: ObjectName): ObjectName {
  return { kind, namespace, name };
}

/** `ConfigMap shop/web`, for messages. */
export function describeObject({ kind, namespace, name }: ObjectName): string {
  if (name === '') return namespace === '' ? kind : `${kind} in ${namespace}`;
  return `${kind} ${namespace === '' ? name : `${namespace}/${name}`}`;
}

export function describeTrigger(trigger: TriggerRef): string {
  return describeObject(trigger) + (trigger.name === '' ? ` with the uid ${trigger.uid}` : '');
}

/** The namespace that an object is in. A Namespace is in itself. */
export function homeOf({ kind, namespace, name }: ObjectName): string {
  return kind === NAMESPACE ? name : namespace;
}
