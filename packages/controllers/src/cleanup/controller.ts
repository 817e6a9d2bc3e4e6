import type { Controller } from '@sexton/engine';
import { type ClosedGate, listsFor, propagationOf } from '@sexton/guards';
import {
  addressOf,
  DECIDER_VERSION,
  EXTERNAL_RESOURCE,
  type Instant,
  isRetraction,
  SLOTS,
  sameConclusion,
  sameJson,
  type Verdict,
  WORKER_BACKOFF,
} from '@sexton/model';
import { type Row, rowOf, type View } from '@sexton/state';
import { callOn } from '../desired-state/call.ts';
import { decide } from './decide.ts';
import { closedDeletionGate } from './deletion-gate.ts';
import { CLEANUP_SOURCES, withVerdict } from './sources.ts';

function standingOn(
  view: View,
  { target, rule }: Pick<Verdict, 'target' | 'rule'>,
): Row<'verdicts'> | undefined {
  return view.rows('verdicts', target.uid).find((row) => row.rule === rule);
}

/** The gate for the rule that is closest to deleting an object. */
export function gateOfDeletion(view: View, deletion: Row<'deletions'>, time: Instant): ClosedGate | null {
  const standing = view.rows('verdicts', deletion.uid).find(({ rule }) => rule === deletion.rule);
  return standing ? closedDeletionGate(view, { ...standing, target: deletion }, time) : null;
}

/** Deletes what a CleanupRule calls for, and what a GenerateRule no longer wants. Its subject is an object's uid. */
export const cleanupController: Controller<'cleanup', string> = {
  name: 'cleanup',
  version: DECIDER_VERSION,
  backoff: WORKER_BACKOFF,
  subjectOf: ({ target }) => target.uid,
  decide,
  gate: closedDeletionGate,

  requestFor(view, verdict, version) {
    const { target, rule } = verdict;
    const about = { uid: target.uid, slot: SLOTS.delete, rule, target };
    return target.kind === EXTERNAL_RESOURCE
      ? { ...about, effect: 'call', call: callOn(view, target.uid) }
      : { ...about, effect: 'delete', propagation: propagationOf(view, verdict, version) };
  },

  readFor(view, verdict, { reason }) {
    if (reason === 'lists-stale') return { type: 'lists', scopes: listsFor(view, verdict) };
    return reason === 'read-stale' && verdict.link
      ? { type: 'object', name: verdict.link.trigger }
      : undefined;
  },

  planning: {
    tables: { standing: 'verdicts', owed: 'deletions' },
    sources: CLEANUP_SOURCES,
    remnants: [withVerdict({})],
    subjectFor: (uid) => uid,
    usesRule: () => true,
    isOwed: (view, uid) => Boolean(rowOf(view, 'deletions', uid)?.owedAt),
    gateOfOwed: gateOfDeletion,
    awaitedBy: ({ action, needsRead, link }) => (action === 'wait' && needsRead ? link?.trigger : undefined),

    preload(view, { target }) {
      for (const table of [
        'objects',
        'bodies',
        'verdicts',
        'attempts',
        'downstreams',
        'ownership',
        'generated',
      ] as const)
        view.rows(table, target.uid);
      view.lookUp('dependents', target.uid);
      view.rows('names', addressOf(target));
    },

    isChanged(view, verdict) {
      const standing = standingOn(view, verdict);
      return !standing || isRetraction(verdict) || !sameConclusion(verdict, standing);
    },

    decisionFor(view, verdict) {
      const standing = standingOn(view, verdict);
      const isSame = sameJson([verdict.evidence, verdict.radius], [standing?.evidence, standing?.radius]);
      return isSame ? standing?.decision : undefined;
    },

    standsBehind(view, attempt) {
      const { decision, action, resourceVersion } = standingOn(view, attempt) ?? {};
      return (
        decision === attempt.decision &&
        action === 'delete' &&
        resourceVersion === attempt.target.resourceVersion
      );
    },
  },
};
