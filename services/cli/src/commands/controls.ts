import type { Approval } from '@sexton/controls';
import { thisUser } from '@sexton/host';
import type { SourceFlags } from '../flags.ts';
import { confirm } from '../text/confirm.ts';
import { print, printLines } from '../text/output.ts';
import { renderApproval, renderPause, renderProposal } from '../text/render-controls.ts';
import { withQueries } from '../wiring/with-queries.ts';

const NO_APPROVAL: Approval = { position: null, approved: [], skipped: [], resets: [] };

interface ApproveFlags extends SourceFlags {
  readonly rule?: string;
  readonly yes?: boolean;
  readonly dryRun?: boolean;
}

export function approve(flags: ApproveFlags, uids: string[]): Promise<number> {
  return withQueries(flags, async (controls) => {
    const proposal = await controls.propose({ rule: flags.rule, uids });
    const { items, refused, resets } = proposal;
    const isText = flags.output === 'text';
    const isWanted = items.length + resets.length > 0 && !flags.dryRun;
    if (isText || (isWanted && !flags.yes))
      printLines(renderProposal(proposal), isText ? process.stdout : process.stderr);

    const isGiven = isWanted && (flags.yes || (await confirm('Approve?')));
    const shown = items.map(({ uid, rule, decision, blastRadius, radiusDigest }) => ({
      uid,
      rule,
      decision,
      blastRadius,
      radiusDigest,
    }));
    const approval = isGiven ? await controls.approve({ items: shown, resets }, thisUser()) : NO_APPROVAL;
    if (isWanted || !isText)
      print(flags, { ...proposal, ...approval }, () =>
        renderApproval(approval, isGiven ? proposal : { ...proposal, resets: [] }),
      );

    const isRefused = uids.length > 0 && refused.some(({ reason }) => reason !== 'approved');
    const isIncomplete =
      isWanted && (approval.approved.length < items.length || approval.resets.length < resets.length);
    return isRefused || isIncomplete ? 1 : 0;
  });
}

export async function pause(flags: SourceFlags & { readonly note?: string }): Promise<number> {
  const state = await withQueries(flags, (controls) => controls.pause(flags.note ?? null, thisUser()));
  print(flags, state, renderPause);
  return state.openAttempts.length > 0 || state.hasHiddenAttempts ? 1 : 0;
}

export async function resume(flags: SourceFlags): Promise<number> {
  print(flags, await withQueries(flags, (controls) => controls.resume(thisUser())), renderPause);
  return 0;
}
