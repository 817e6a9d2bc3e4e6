import { type Remedy, STAGES } from '@sexton/controllers';
import { describeObject, groupBy, type ObjectName, type Plan } from '@sexton/model';
import { shellWord } from '@sexton/queries/shell-word';
import { counted, firstOf, type Lines, linesOf } from './output.ts';

const MAX_NAMED = 10;

/** How to remove what a plan keeps. */
export function renderRemedy(
  { marked, unprotect, protectedByFlag, installations }: Remedy,
  { steps, leftWithFinalizers }: Plan,
): Lines {
  const named = (objects: readonly ObjectName[]): Lines =>
    firstOf(objects.map(describeObject), MAX_NAMED, (rest) => `and ${rest} more`).map(
      (line) => `      ${line}`,
    );
  const flags = (flag: string, values: readonly string[]): string =>
    values.map((value) => `${flag} ${shellWord(value)}`).join(' ');
  const waiting = leftWithFinalizers.filter(({ isStranded }) => !isStranded);
  const lines = linesOf([
    [...groupBy(marked, ({ keptBy }) => keptBy)].map(([mark, objects]) => [
      `  - Take the mark ${mark} off:`,
      named(objects),
    ]),
    protectedByFlag.length > 0 && [
      '  - Drop the --protect, here or on "sexton run", that covers:',
      ...named(protectedByFlag),
    ],
    unprotect.length > 0 && `  - Add ${flags('--unprotect', unprotect)}`,
    installations.length > 0 &&
      `  - If you mean to delete from ${installations.length > 1 ? 'those installations' : 'that installation'} too, add ${flags('--installation', installations)}`,
    waiting.length > 0 &&
      `  - Delete ${waiting.length > 1 ? `the ${counted(waiting.length, 'object')}` : 'the object'} with finalizers first. Or add --strand-finalizers, and remove the finalizers by hand when the time comes.`,
    steps.some(({ action }) => action === 'replaced') &&
      '  - Let this teardown finish. A new one also deletes what was created since it began.',
  ]);
  const takesRecord = steps.some(({ action, stage }) => action === 'delete' && stage === STAGES.length - 1);
  const heading = takesRecord
    ? "To remove the rest, do the following. Once Helm's record is gone, name the objects with -f:"
    : 'To remove the rest, do the following and run it again:';
  return lines.length > 0 ? [heading, ...lines] : [];
}
