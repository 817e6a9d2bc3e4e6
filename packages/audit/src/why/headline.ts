import { type DeletionState, describeObject, describeTrigger, joinKind } from '@sexton/core';
import type { Actor } from '../actors/actor.ts';
import type { DeletionItem } from '../deletion-item.ts';
import type { Cause } from './report.ts';

/** Each takes the rule or the teardown, in words. */
const VERDICTS: Readonly<Record<DeletionState | 'alive', (cause: string | null) => string>> = {
  alive: () => 'exists',
  pending: (cause) => `is due for deletion under ${cause}`,
  'dry-run': (cause) => `would be deleted by ${cause}, which is in DryRun mode`,
  held: (cause) => `is held back from ${cause}`,
  failing: (cause) => `cannot yet be deleted under ${cause}`,
  terminating: (cause) => (cause ? `is being deleted under ${cause}` : 'is being deleted, and not by Sexton'),
  deleted: (cause) => `was deleted by Sexton under ${cause}`,
  'already-absent': (cause) => `was already gone when Sexton came to delete it under ${cause}`,
  'presumed-deleted': (cause) => `was probably deleted by Sexton under ${cause}`,
  withdrawn: (cause) => (cause ? `is no longer to be deleted under ${cause}` : 'is back'),
  observed: () => 'was deleted, and not by Sexton',
};

interface Gist {
  /** The rule or the teardown, in words. */
  readonly cause: string | null;
  /** What is pending is only so in DryRun mode. */
  readonly isRehearsal: boolean;
  readonly causes: readonly Cause[];
  readonly actor: Actor | null;
  readonly detail: string;
}

/** What became of an object, what took it, and who began that. */
export function headlineOf(item: DeletionItem, { cause, isRehearsal, causes, actor, detail }: Gist): string {
  const verdict = VERDICTS[isRehearsal ? 'dry-run' : (item.state as keyof typeof VERDICTS)](cause);
  return [
    `${describeObject({ ...item, kind: joinKind(item.kind, item.group) })} ${verdict}.`,
    describeCascade(causes),
    detail,
    describeBeginning(actor, causes),
  ]
    .filter(Boolean)
    .join(' ');
}

const TAKEN_BY: Readonly<Record<Cause['link'], string>> = {
  trigger: 'trigger',
  owner: 'owner',
  'foreground-owner': 'owner',
  namespace: 'Namespace',
  crd: 'CRD',
};

function nameOf(cause: Cause): string {
  return describeTrigger({ ...cause, kind: joinKind(cause.kind, cause.group) });
}

function describeCascade(causes: readonly Cause[]): string | undefined {
  const [nearest] = causes;
  if (!nearest || nearest.link === 'trigger') return undefined;
  const taken = `By the order of events, its ${TAKEN_BY[nearest.link]} took it: ${nameOf(nearest)}.`;
  const own = causes.find(({ rule, teardown }) => rule ?? teardown);
  if (!own) return taken;
  return `${taken} Sexton deleted ${own === nearest ? 'that' : nameOf(own)} under ${own.rule ? `the rule ${own.rule}` : `the teardown #${own.teardown?.position}`}.`;
}

function describeBeginning(actor: Actor | null, causes: readonly Cause[]): string | undefined {
  const root = causes.at(-1);
  if (actor?.source !== 'audit')
    return root && causes.length > 1 && !root.rule && !root.teardown
      ? `It all began with ${nameOf(root)}.`
      : undefined;
  const who = actor.as ? `${actor.username}, acting as ${actor.as},` : actor.username;
  const deed = `${who} ${actor.verb === 'evict' ? 'evicted' : 'deleted'} ${root ? nameOf(root) : 'it'}${actor.verb === 'deletecollection' ? ', among others of its kind' : ''}.`;
  return root ? `It all began when ${deed}` : deed;
}
