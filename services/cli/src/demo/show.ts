import type { Store } from '@sexton/engine';
import type { OutputFlags } from '../flags.ts';
import type { Lines } from '../text/output.ts';
import { startLocalConsole } from '../wiring/local-console.ts';

export type DemoFlags = OutputFlags & { readonly serve?: boolean; readonly record?: string };

/** How one demo talks to its audience. */
export interface Show {
  readonly flags: DemoFlags;
  /** Whether it goes on after the story, to serve the console. */
  readonly stays: boolean;
  readonly signal: AbortSignal;
  say(...lines: Lines): void;
}

export async function withConsole(
  store: Store,
  { say }: Show,
  advice: Lines,
  stay: () => Promise<void>,
): Promise<void> {
  const api = await startLocalConsole(store, { host: '127.0.0.1', port: 0 });
  say('', ...advice, `The console is at ${api.url}`, 'Press Ctrl-C to stop everything and remove its files.');
  await stay().finally(api.close);
}
