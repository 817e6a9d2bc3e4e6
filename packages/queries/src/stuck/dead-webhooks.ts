import { failsClosedOn, faultOfService } from '@sexton/controllers';
import { dig, digList, digText, type Json, matchesSelector, NAMESPACE, type Selector } from '@sexton/model';
import type { Blocker } from './blocker.ts';
import { kubectl, leaf } from './leaf.ts';
import type { ObjectSource, Present } from './source.ts';

const CONFIGURATIONS = ['Mutating', 'Validating'].map(
  (type) => `${type}WebhookConfiguration.admissionregistration.k8s.io`,
);

/** The configurations whose webhooks refuse an operation on an object, because nothing answers for them. */
export async function deadWebhooksFor(
  object: Present,
  operation: 'UPDATE' | 'DELETE',
  source: ObjectSource,
): Promise<Blocker[]> {
  const info = source.kinds.find(({ kind }) => kind === object.kind);
  const find = async (kind: string, namespace: string, name: string): Promise<Json | undefined> => {
    const objects = await source.list(kind, namespace);
    return objects && (objects.find((each) => each.name === name)?.body ?? null);
  };
  const home =
    object.kind === NAMESPACE
      ? object.body
      : object.namespace && (await find(NAMESPACE, '', object.namespace));
  const selects = (selector: Json | undefined, body: Json | undefined): boolean =>
    !selector || !body || matchesSelector(selector as Selector, dig(body, 'metadata', 'labels'));
  const applies = (webhook: Json): boolean =>
    info !== undefined &&
    failsClosedOn(webhook, operation, info) &&
    selects(dig(webhook, 'objectSelector'), object.body) &&
    selects(dig(webhook, 'namespaceSelector'), home);

  const found: Blocker[] = [];
  for (const kind of CONFIGURATIONS)
    for (const configuration of (await source.list(kind, '')) ?? [])
      for (const webhook of digList(configuration.body, 'webhooks').filter(applies)) {
        const fault = await faultOfService(dig(webhook, 'clientConfig', 'service'), find);
        const what =
          operation === 'DELETE'
            ? `the deletion of a ${object.kind}`
            : `the removal of a finalizer from a ${object.kind}`;
        if (fault)
          found.push(
            leaf(
              configuration,
              'dead-webhook',
              `Its webhook ${digText(webhook, 'name')} must approve ${what}, and ${fault}.`,
              [
                { advice: 'Bring back the server behind it.', command: null },
                {
                  advice:
                    'If that was removed for good, delete the configuration too. Its checks then no longer apply.',
                  command: kubectl('delete', configuration),
                },
              ],
            ),
          );
      }
  return found;
}
