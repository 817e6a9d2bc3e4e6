import type { Snapshot } from '@sexton/engine';
import { blastRadius, clip, didYouMean, type Instant, Problem } from '@sexton/model';
import { objectRef, readReferrers, referrers, textParameter, toRef } from '@sexton/queries';
import { awaitsApproval, type Row, rowOf, type View, WHOLE } from '@sexton/state';
import { z } from 'zod';
import { combinedRadius, radiusDigestOf, radiusNow } from './proposed-radius.ts';

/** The most objects in one approval, which has to fit in one record. */
export const MAX_APPROVED = 20_000;

const text = z.string();
const heldObject = objectRef.extend({ uid: text });

export const proposal = z.object({
  /** What would be released, each with the decision that holds it. */
  items: z.array(
    heldObject.extend({
      rule: text,
      decision: z.int(),
      holds: z.array(text),
      blastRadius: blastRadius.nullable(),
      ...referrers.shape,
      /** The client sends this back with its approval. It is present even if the blast radius is withheld. */
      radiusDigest: text,
    }),
  ),
  /** All else that would go with the items, each object counted once. It is null if that is withheld. */
  blastRadius: blastRadius.omit({ listedAt: true }).nullable(),
  /**
   * Objects that were asked for or are held, and that an approval cannot release. Those with the reason `paused`
   * wait for nothing but the end of the pause.
   */
  refused: z.array(heldObject.extend({ reason: text, detail: text })),
  /** The rules whose budgets would start afresh. */
  resets: z.array(text),
  /** Whether more are held than one approval can cover. */
  truncated: z.boolean(),
  paused: z.boolean(),
});
export type Proposal = z.infer<typeof proposal>;

/** Give either a rule or uids. */
export const proposalQuery = z.object({
  rule: textParameter,
  uids: z.array(z.string().max(200)).max(MAX_APPROVED).optional(),
});
export type ProposalQuery = z.infer<typeof proposalQuery>;

export async function propose(
  snapshot: Snapshot,
  storeId: string,
  { rule, uids = [] }: ProposalQuery,
  now: Instant,
): Promise<Proposal> {
  if ((rule === undefined) === (uids.length === 0))
    throw new Problem('input', 'Give either a rule, or the uids of objects.');
  const rules = await snapshot.select('rules');
  if (rule !== undefined) requireEnforced(rules, rule);
  const asked = [...new Set(uids.map((uid) => uid.trim().toLowerCase()))];
  const where = rule === undefined ? { uid: { in: asked } } : { rule };
  const held = await snapshot.select('verdicts', {
    where: { ...where, action: 'hold' },
    orderBy: 'decision',
  });
  const overBudget = await snapshot.tally('verdicts', ['rule'], {
    action: 'hold',
    trip: { above: 0 },
    approval: null,
  });

  const unknown = await snapshot.evaluate((view) => asked.filter((uid) => !rowOf(view, 'objects', uid))[0]);
  if (unknown !== undefined)
    throw new Problem(
      'not-found',
      `The log has no object with the uid "${clip(unknown, 100)}". "sexton why KIND/NAME" shows an object's uid.`,
    );

  return snapshot.evaluate((view) => {
    const approvable = held.filter((row) => awaitsApproval(view, row));
    const shown = approvable.slice(0, MAX_APPROVED);
    const released = new Set(approvable.map(({ uid }) => uid));
    const others =
      rule === undefined ? asked : held.flatMap((row) => (standingHolds(row).length > 0 ? row.uid : []));
    // The budget is reset only if the approval covers everything that the budget holds.
    const isCleared = (name: string): boolean =>
      rule === undefined
        ? shown.filter((row) => row.rule === name && row.trip).length ===
          overBudget.find((row) => row.rule === name)?.count
        : rule === name && shown.length === approvable.length;
    return {
      items: shown.map((hold) => {
        const radius = radiusNow(view, hold, now);
        return {
          ...describe(view, hold.uid),
          rule: hold.rule,
          decision: hold.decision,
          holds: hold.holds,
          blastRadius: radius,
          ...readReferrers(view, hold.uid),
          radiusDigest: radiusDigestOf(storeId, hold, radius),
        };
      }),
      blastRadius: combinedRadius(view, shown),
      refused: others
        .filter((uid) => !released.has(uid))
        .slice(0, MAX_APPROVED)
        .map((uid) => ({ ...describe(view, uid), ...refusalOf(view, uid, rule) })),
      resets: rules.flatMap(({ name, trip }) => (trip !== null && isCleared(name) ? name : [])),
      truncated: shown.length < approvable.length,
      paused: rowOf(view, 'pauses', WHOLE) !== undefined,
    };
  });
}

function requireEnforced(rules: readonly Row<'rules'>[], name: string): void {
  const rule = rules.find((each) => each.name === name);
  const names = rules.map((each) => each.name);
  if (!rule)
    throw new Problem('not-found', `There is no rule named "${clip(name, 253)}".${didYouMean(name, names)}`);
  if (rule.spec?.mode !== 'Enforce')
    throw new Problem('refused', `The rule ${name} is not enforced, so there is nothing to approve.`);
}

function describe(view: View, uid: string): z.infer<typeof heldObject> {
  return { ...toRef(rowOf(view, 'objects', uid) ?? { uid, kind: '', namespace: '', name: '' }), uid };
}

function refusalOf(view: View, uid: string, rule: string | undefined): { reason: string; detail: string } {
  const object = rowOf(view, 'objects', uid);
  const hold = view
    .rows('verdicts', uid)
    .find((row) => row.action === 'hold' && (rule ?? row.rule) === row.rule);
  if (!hold || object?.goneAt || object?.terminating)
    return { reason: 'not-held', detail: 'It is not held.' };
  if (hold.mode === 'DryRun') return { reason: 'dry-run', detail: `The rule ${hold.rule} is not enforced.` };
  const standing = standingHolds(hold);
  const reason = standing.find((each) => each !== 'paused') ?? standing[0];
  return reason
    ? { reason, detail: hold.detail }
    : { reason: 'approved', detail: 'It has been approved already.' };
}

/** An approval lifts some of a verdict's holds a moment before the next decision drops them. */
function standingHolds({ holds, waived, reason }: Row<'verdicts'>): string[] {
  return (holds.length > 0 ? holds : [reason]).filter((each) => !waived.includes(each));
}
