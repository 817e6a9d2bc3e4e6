import { describeObject, describeTrigger } from '@sexton/model';
import type { DeletionState } from '@sexton/state';
import type { Actor } from '../actors/actor.ts';
import type { DeletionItem } from '../deletion-item.ts';
import { fromRef } from '../object-ref.ts';
import type { Cause } from './report.ts';

/** Each takes the rule or the teardown, in words. */
const VERDICTS: Readonly<Record<DeletionState | 'alive', (cause: string | null) => string>> = {
  alive: () => 'exists',
  pending: (cause) => `is due for deletion under ${cause}`,
  'dry-run': (cause) => `would be deleted by ${cause}, which is in DryRun mode`,
  held: (cause) => `is held back from ${cause}`,
  failing: (cause) => `cannot yet be deleted under ${cause}`,
  terminating: (cause) => (cause ? `is being deleted under ${cause}` : 'is being deleted'),
  deleted: (cause) => `was deleted by Sexton under ${cause}`,
  'already-absent': (cause) => `was already gone when Sexton came to delete it under ${cause}`,
  'presumed-deleted': (cause) => `was probably deleted by Sexton under ${cause}`,
  withdrawn: (cause) => (cause ? `is no longer to be deleted under ${cause}` : 'is back'),
  observed: () => 'was deleted',
};

export interface HeadlineFacts {
  /** The rule or the teardown, in words. */
  readonly cause: string | null;
  /** What is pending is only so in DryRun mode. */
  readonly isDryRun: boolean;
  readonly causes: readonly Cause[];
  /** Whether the chain is known to end with the last of them. If not, Sexton may stand further back in it. */
  readonly isChainWhole: boolean;
  readonly actor: Actor | null;
  readonly detail: string;
}

/** What became of an object, what took it, and who began that. */
export function headlineOf(item: DeletionItem, headline: HeadlineFacts): string {
  const { cause, isDryRun, causes, isChainWhole, detail } = headline;
  const verdict = VERDICTS[isDryRun ? 'dry-run' : (item.state as keyof typeof VERDICTS)](cause);
  const opening = `${describeObject(fromRef(item))} ${verdict}`;
  const isUnrequested = item.state === 'observed' || (item.state === 'terminating' && !cause);
  const nearest = causes[0]?.link === 'trigger' ? undefined : causes[0];
  const own = nearest && causes.find(({ rule, teardown }) => rule ?? teardown);
  const waited = nearest?.link === 'foreground-owner' ? ', which waited for it to go first' : '';
  const taken =
    nearest && `By the order of events, its ${TAKEN_BY[nearest.link]} took it: ${nameOf(nearest)}${waited}.`;
  const sentences =
    isUnrequested && own
      ? [`${opening} because ${describeOwn(own)}.`, taken]
      : [
          `${opening}${isUnrequested && isChainWhole ? ', and not by Sexton' : ''}.`,
          taken,
          own && `${describeOwn(own)}.`,
        ];
  return [...sentences, detail, describeBeginning(headline)].filter(Boolean).join(' ');
}

const TAKEN_BY: Readonly<Record<Cause['link'], string>> = {
  trigger: 'trigger',
  owner: 'owner',
  'foreground-owner': 'owner',
  namespace: 'Namespace',
  crd: 'CRD',
};

function nameOf(cause: Cause): string {
  return describeTrigger(fromRef(cause));
}

function describeOwn(own: Cause): string {
  return `Sexton deleted ${nameOf(own)} under ${own.rule ? `the rule ${own.rule}` : `the teardown #${own.teardown?.position}`}`;
}

function describeBeginning({ actor, causes, isChainWhole }: HeadlineFacts): string | undefined {
  const root = causes.at(-1);
  if (actor?.source !== 'audit')
    return root && isChainWhole && causes.length > 1 && !root.rule && !root.teardown
      ? `It all began with ${nameOf(root)}.`
      : undefined;
  const deed = describeDeed(actor, root ? nameOf(root) : 'it');
  return root ? `It all began when ${deed}` : deed;
}

/** What someone did to an object, as a sentence. */
export function describeDeed(actor: Actor, object: string): string {
  const who = actor.as ? `${actor.username}, acting as ${actor.as},` : actor.username;
  return `${who} ${actor.verb === 'evict' ? 'evicted' : 'deleted'} ${object}${actor.verb === 'deletecollection' ? ', among others of its kind' : ''}.`;
}
