import type { Blocker, StuckItem } from '@sexton/queries';
import { describeRef } from './describe.ts';
import { type Lines, linesOf, paragraphs, toSeconds } from './output.ts';
import { shellWord } from './shell-word.ts';

/** An object that is shown under another that waits for it gets no paragraph of its own. */
export function renderStuck(items: readonly StuckItem[]): Lines {
  const below = ({ uid, blockers }: StuckItem): (string | null)[] =>
    blockers.flatMap((blocker) =>
      [...blocker.via, blocker].flatMap((each) => (each.uid === uid ? [] : each.uid)),
    );
  const shown = new Set<string | null>();
  const tops = items
    .toSorted((a, b) => below(b).length - below(a).length)
    .filter((item) => {
      if (shown.has(item.uid)) return false;
      for (const uid of below(item)) shown.add(uid);
      return true;
    });
  return paragraphs(
    ...items
      .filter((item) => tops.includes(item))
      .map((item) => [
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
