import { setTimeout } from 'node:timers/promises';

/** The address at which a command says that it serves the console. */
export async function consoleOf({ output, exited }): Promise<string> {
  for (;;) {
    const [, url] = /The console is at (\S+)\n/.exec(output.stdout) ?? [];
    if (url) return url;
    const ended = await Promise.race([exited, setTimeout(100)]);
    if (ended) throw new Error(`sexton exited with ${ended.code}: ${ended.stderr}`);
  }
}
