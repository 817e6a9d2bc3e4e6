import type { Controller } from '@sexton/engine';
import type { ClosedGate } from '@sexton/guards';
import {
  backoffMs,
  DECIDER_VERSION,
  GENERATE_RULE,
  isJsonObject,
  parseJson,
  sameJson,
  sameWriteConclusion,
  WORKER_BACKOFF,
} from '@sexton/model';
import { type Row, writeIn } from '@sexton/state';
import { signatureOfCopy } from './copy-drift.ts';
import { decideWrites } from './decide-writes.ts';
import { driftOf, signatureOf } from './drift.ts';
import { requestFor } from './request.ts';
import { GENERATE_REMNANTS, GENERATE_SOURCES } from './sources.ts';
import { closedWriteGate } from './write-gate.ts';

/** Past this many writes in a row with one aim, something is undoing them, and Sexton slows down. */
const FREE_WRITES = 3;

const UNCONFIRMED: ClosedGate = {
  reason: 'read-stale',
  detail: 'An earlier create may have landed, and only a read can tell.',
};

/** One slot of a trigger, or all of them. */
interface Slots {
  readonly trigger: string;
  readonly slot?: string;
}

/** Keeps what a GenerateRule wants in place, and Sexton's finalizer on each trigger for as long as it has downstreams. */
export const generateController: Controller<'generate', Slots> = {
  name: 'generate',
  version: DECIDER_VERSION,
  backoff: WORKER_BACKOFF,
  subjectOf: ({ trigger, slot }) => ({ trigger: trigger.uid, slot }),
  requestFor,
  gate: (view, verdict, time, version) =>
    verdict.action === 'look' ? UNCONFIRMED : closedWriteGate(view, verdict, time, version),
  readFor: (_view, { action, target }) => (action === 'look' ? { type: 'object', name: target } : undefined),

  decide(view, { trigger, slot }, time, version) {
    return decideWrites(view, trigger, time, version).filter(
      (verdict) => slot === undefined || verdict.slot === slot,
    );
  },

  waitMsAfter(reply, count, random) {
    if (reply.type === 'done' && count >= FREE_WRITES)
      return backoffMs(WORKER_BACKOFF, count - FREE_WRITES + 1, random);
    // Only an edit is likely to make an object valid, and the request that follows from one is tried at once.
    return reply.type === 'failed' && reply.reason === 'invalid' ? WORKER_BACKOFF.capMs : undefined;
  },

  changesByServer(attempt, stored) {
    const { manifest, aim } = attempt;
    if ('copyOf' in attempt) return signatureOfCopy(aim, stored);
    const sent = parseJson(manifest ?? 'null');
    const differences = isJsonObject(sent) && isJsonObject(stored) ? driftOf(sent, [sent], stored) : [];
    return differences.length > 0 ? signatureOf(aim, differences) : null;
  },

  planning: {
    tables: { standing: 'writes', owed: 'writes' },
    sources: GENERATE_SOURCES,
    remnants: GENERATE_REMNANTS,
    subjectFor: (trigger) => ({ trigger }),
    usesRule: ({ ruleKind }) => ruleKind === GENERATE_RULE,
    isOwed: (view, { trigger, slot }) => slot !== undefined && Boolean(writeIn(view, trigger, slot)?.owedAt),
    gateOfOwed: (view, row: Row<'writes'>, time) =>
      row.action === 'write' ? closedWriteGate(view, row, time) : null,

    isChanged(view, verdict) {
      const standing = writeIn(view, verdict.trigger.uid, verdict.slot);
      return !standing || verdict.reason === 'not-wanted' || !sameWriteConclusion(verdict, standing);
    },

    decisionFor(view, { trigger, slot, target, evidence }) {
      const standing = writeIn(view, trigger.uid, slot);
      return sameJson([target, evidence], [standing?.target, standing?.evidence])
        ? standing?.decision
        : undefined;
    },

    standsBehind(view, attempt) {
      const { decision, action, target } = writeIn(view, attempt.uid, attempt.slot) ?? {};
      return decision === attempt.decision && action === 'write' && sameJson(target, attempt.target);
    },
  },
};
