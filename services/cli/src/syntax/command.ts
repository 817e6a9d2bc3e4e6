import type { Option } from 'commander';

/** Takes the command's flags and then its arguments, and returns the exit code. */
type Handler = (flags: never, ...args: never[]) => Promise<number>;

export interface CommandSpec {
  readonly syntax: string;
  readonly description: string;
  readonly options: readonly Option[];
  /** More help, which goes between the options and the example. */
  readonly notes?: string;
  readonly example: string;
  /** A command's code is loaded only when it runs, which keeps `--help` quick. */
  load(): Promise<Handler>;
}
