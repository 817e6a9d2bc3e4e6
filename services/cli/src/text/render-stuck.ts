import type { Blocker, StuckItem } from '@sexton/queries';
import { chainStarts } from '@sexton/queries/chain-starts';
import { shellWord } from '@sexton/queries/shell-word';
import { describeRef } from './describe.ts';
import { type Lines, linesOf, paragraphs, toSeconds } from './output.ts';

export function renderStuck(items: readonly StuckItem[]): Lines {
  return paragraphs(
    ...chainStarts(items).map((item) => [
      `${describeRef(item)} has been terminating since ${toSeconds(item.since)}.`,
      renderBlockers(item.uid, item.blockers),
      item.blockersTruncated && '  It waits for more than these.',
    ]),
  );
}

export function renderBlockers(uid: string, blockers: readonly Blocker[]): Lines {
  return linesOf(
    blockers.map((blocker) => {
      const indent = blocker.uid === uid ? '  ' : '    ';
      return [
        blocker.uid !== uid &&
          `  It waits for ${[...blocker.via, blocker].map(describeRef).join(', and that for ')}:`,
        indent + blocker.detail,
        blocker.remedies.map(({ advice, command }) => [
          `${indent}- ${advice}`,
          command && `${indent}    ${command.map(shellWord).join(' ')}`,
        ]),
      ];
    }),
  );
}
