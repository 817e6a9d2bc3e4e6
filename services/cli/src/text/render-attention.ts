import { compact } from '@sexton/model';
import type { Status, StatusProblem } from '@sexton/queries';
import { counted, type Lines, paragraphs } from './output.ts';

type Concern = Omit<StatusProblem, 'code'> & { readonly code?: string };

/** How many objects have been terminating for over a minute, and whether there are more than were counted. */
export interface StuckCount {
  readonly count: number;
  readonly hasMore: boolean;
}

/** The top of `sexton status`: whether all is well, and then each thing that needs a person, the worst first. */
export function renderAttention(status: Status, stuck?: StuckCount): Lines {
  const { healthy, paused, problems, notices } = status;
  // These two say what the answer covers, and ask nothing of the reader.
  const remarks = notices.filter(({ code }) => code === 'exported' || code === 'restricted');
  const waiting = [...notices.filter((notice) => !remarks.includes(notice)), ...backlogOf(status, stuck)];
  const headline = healthy
    ? `Healthy${paused ? ', and paused' : ''}${remarks.some(({ code }) => code === 'exported') ? ', when it was exported' : ''}.`
    : `Not healthy: ${counted(problems.length, 'problem')}.`;
  const more = healthy ? 'thing' : 'more thing';
  return paragraphs(
    waiting.length > 0
      ? `${headline} ${counted(waiting.length, `${more} needs`, `${more}s need`)} attention.`
      : headline,
    ...[...problems, ...waiting, ...remarks].map(({ code, message, next }: Concern) => [
      `  ${message}${code ? ` [${code}]` : ''}`,
      `  Next: ${next}`,
    ]),
  );
}

/** A notice covers only some causes, and a failure is a problem only once it has lasted, so these count them all. */
function backlogOf({ open, generation, dryRunRules }: Status, stuck: StuckCount | undefined): Concern[] {
  const concernOf = (
    command: 'deletions' | 'generated',
    state: 'failing' | 'held',
    rows: Status['open'],
  ): Concern | false => {
    const count = rows
      .filter((row) => row.state === state && !dryRunRules.includes(row.rule ?? ''))
      .reduce((sum, row) => sum + row.count, 0);
    const noun = command === 'deletions' ? 'deletion' : 'generated object';
    return (
      count > 0 && {
        message: `${counted(count, `${noun} is`, `${noun}s are`)} ${state}.`,
        next: `Run "sexton ${command} --state ${state}" to see which, and why.`,
      }
    );
  };
  return compact([
    concernOf('deletions', 'failing', open),
    concernOf('generated', 'failing', generation.downstreams),
    concernOf('deletions', 'held', open),
    concernOf('generated', 'held', generation.downstreams),
    stuck &&
      stuck.count > 0 && {
        message: `${stuck.hasMore ? 'More than ' : ''}${counted(stuck.count, 'object has', 'objects have')} been terminating for over a minute.`,
        next: 'Run "sexton stuck" to see what is in the way.',
      },
  ]);
}
