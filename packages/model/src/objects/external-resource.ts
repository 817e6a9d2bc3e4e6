import { createHash } from 'node:crypto';
import { digestOf } from '../json/digest.ts';
import type { Json } from '../json/json.ts';
import { EXTERNAL_RESOURCE, type KindInfo } from '../kinds/kind.ts';
import type { Instant } from '../time/instant.ts';
import { addressOf, type ObjectName } from './identity.ts';

/*
 * Something outside the cluster, such as a bucket, is recorded as an object of a kind that no API server has.
 * So the guards, the budget, approvals and `why` apply to it as to any other. Its uid is the key of its calls.
 */

export const EXTERNAL_RESOURCE_INFO: KindInfo = {
  kind: EXTERNAL_RESOURCE,
  version: 'v1alpha1',
  plural: 'externalresources',
  namespaced: false,
  shortNames: [],
  verbs: [],
  categories: [],
};

export interface ExternalResource {
  /** What was last sent. */
  readonly spec: { readonly resource: string; readonly input: Json };
  readonly status: {
    /** The last create or update that succeeded. */
    readonly confirmed?: { readonly input: Json; readonly result: Json };
    /** Set while the last create or update has not succeeded. Until this time it may yet take effect. */
    readonly pendingUntil?: Instant;
  };
}

/** It does not depend on the trigger's uid, so a trigger that is created again waits for its predecessor's to go. */
export function externalNameOf(
  rule: string,
  trigger: ObjectName,
  name: string,
  resource: string,
): ObjectName {
  const suffix = digestOf(`${rule}/${addressOf(trigger)}/${name}/${resource}`).slice(0, 10);
  return { kind: EXTERNAL_RESOURCE, namespace: '', name: `${trigger.name.slice(0, 150)}.${name}.${suffix}` };
}

/** It has the form of a UUID, which most providers take as an idempotency key. */
export function externalKeyOf(triggerUid: string, name: ObjectName, wantedSince: number): string {
  const hex = createHash('sha256').update(`${triggerUid}/${name.name}/${wantedSince}`).digest('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*$/, '$1-$2-4$3-8$4-$5');
}
