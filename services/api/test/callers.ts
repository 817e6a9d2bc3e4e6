import type { LiveNamespace, Right } from '@sexton/engine';
import type { GivenStore } from '../../../test/support/given-store.ts';
import { Rights } from '../src/access/rights.ts';

/** The Namespace `apps`, which is older than every object that a test puts in it. */
export const APPS = {
  type: 'present',
  name: 'apps',
  uid: 'apps-uid',
  createdAt: '2029-01-01T00:00:00.000Z',
} as const;

/** A caller's grants are written `VERB RESOURCE [NAMESPACE [NAME]]`, and match as in RBAC. */
export function isGranted(grants: readonly string[], right: Right): boolean {
  return grants.some((grant) => {
    const [verb, resource, namespace = right.namespace, name = right.name] = grant.split(' ');
    return (
      [verb, resource, namespace, name].join() ===
      [right.verb, right.resource, right.namespace, right.name].join()
    );
  });
}

export async function rightsOf(
  given: GivenStore,
  grants: readonly string[],
  namespace: LiveNamespace | null = APPS,
) {
  return new Rights('alice', (await given.save()).store, {
    allows: async (right) => isGranted(grants, right),
    namespace: async () => namespace,
  });
}
