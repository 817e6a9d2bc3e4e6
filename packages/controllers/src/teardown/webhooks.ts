import { dig, digList, digText, type Json, type KindInfo, splitKind } from '@sexton/model';
import { allows } from './rights.ts';

/** Whether the API server refuses some operation on a kind while it cannot call a webhook. */
export function failsClosedOn(
  webhook: Json,
  operation: 'UPDATE' | 'DELETE',
  { kind, plural }: Pick<KindInfo, 'kind' | 'plural'>,
): boolean {
  return (
    digText(webhook, 'failurePolicy') !== 'Ignore' &&
    digList(webhook, 'rules').some(
      (rule) =>
        allows(rule, 'operations', operation) &&
        allows(rule, 'apiGroups', splitKind(kind).group) &&
        [plural, `${plural}/*`, '*/*'].some((resource) => allows(rule, 'resources', resource)),
    )
  );
}

/** Gives the body of an object, null if there is none, and undefined if that cannot be told. */
type Find = (kind: 'Service' | 'Endpoints', namespace: string, name: string) => Promise<Json | undefined>;

/** Why the Service that a webhook names cannot answer. Undefined if it may. */
export async function faultOfService(reference: Json | undefined, find: Find): Promise<string | undefined> {
  const [namespace, name] = ['namespace', 'name'].map((key) => digText(reference, key));
  if (!namespace || !name) return undefined;
  const service = await find('Service', namespace, name);
  if (service === null) return `its Service ${namespace}/${name} is gone`;
  // With no selector, its addresses can be kept elsewhere than in its Endpoints.
  const endpoints = dig(service, 'spec', 'selector') ? await find('Endpoints', namespace, name) : undefined;
  const isEmpty = digList(endpoints, 'subsets').every((subset) => digList(subset, 'addresses').length === 0);
  return endpoints !== undefined && isEmpty
    ? `its Service ${namespace}/${name} has no Pod that is ready`
    : undefined;
}
