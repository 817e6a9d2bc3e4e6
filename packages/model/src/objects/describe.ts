import type { ObjectName, TriggerRef } from './identity.ts';

/** `ConfigMap shop/web`, for messages. */
export function describeObject({ kind, namespace, name }: ObjectName): string {
  if (name === '') return namespace === '' ? kind : `${kind} in ${namespace}`;
  return `${kind} ${namespace === '' ? name : `${namespace}/${name}`}`;
}

export function describeTrigger(trigger: TriggerRef): string {
  return describeObject(trigger) + (trigger.name === '' ? ` with the uid ${trigger.uid}` : '');
}
