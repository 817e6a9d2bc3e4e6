import { isLoopback } from '@sexton/api';
import { untilAborted } from '@sexton/engine';
import { stopSignal } from '@sexton/host';
import { Problem } from '@sexton/model';
import type { OutputFlags, StoreFlags } from '../flags.ts';
import { readAddress } from '../settings/listen-settings.ts';
import { print } from '../text/output.ts';
import { startLocalConsole } from '../wiring/local-console.ts';
import { withStore } from '../wiring/open-store.ts';

type ConsoleFlags = StoreFlags & OutputFlags & { readonly listen: string };

export function serveConsole(flags: ConsoleFlags): Promise<number> {
  const address = readAddress(flags.listen);
  if (!isLoopback(address.host))
    throw new Problem(
      'input',
      `This console takes no token, so it listens only on loopback, and --listen is ${flags.listen}. To share one, use "sexton run --roles api".`,
    );
  return withStore(flags, async (store) => {
    const signal = stopSignal();
    const api = await startLocalConsole(store, address);
    print(flags, { url: api.url }, ({ url }) => [`The console is at ${url}`, 'Press Ctrl-C to stop it.']);
    await untilAborted(signal);
    await api.close();
    return 0;
  });
}
