import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPastApi } from '@sexton/api';
import { untilAborted } from '@sexton/engine';
import { stopSignal } from '@sexton/host';
import { messageOf } from '@sexton/model';
import type { SourceFlags } from '../flags.ts';
import { createLogger } from '../text/logger.ts';
import { print, printNotes } from '../text/output.ts';
import { renderCaveats } from '../text/render-queries.ts';
import { withQueries } from '../wiring/with-queries.ts';

/** Serves the cluster as it was: for one command, or until it is stopped. */
export function at(
  flags: SourceFlags & { readonly namespace?: string },
  time: string,
  command: string[],
): Promise<number> {
  return withQueries(flags, async (queries) => {
    const cluster = await queries.cluster({ at: time });
    const api = await startPastApi(queries, cluster, createLogger('warn', true));
    const folder = mkdtempSync(join(tmpdir(), 'sexton-at-'));
    try {
      const name = `sexton-at-${cluster.at.replace(/:|\.\d+/g, '')}`;
      const kubeconfig = join(folder, 'kubeconfig');
      const entries = {
        clusters: [
          { name, cluster: { server: api.url, 'certificate-authority-data': btoa(api.certificate) } },
        ],
        users: [{ name, user: { token: api.token } }],
        contexts: [{ name, context: { cluster: name, user: name, namespace: flags.namespace } }],
      };
      const content = { apiVersion: 'v1', kind: 'Config', 'current-context': name, ...entries };
      writeFileSync(kubeconfig, JSON.stringify(content, null, 2), { mode: 0o600 });
      // kubectl caches discovery by address, and a later run may get this port for another time.
      if (command.length > 0)
        return await runCommand(command, { KUBECONFIG: kubeconfig, KUBECACHEDIR: join(folder, 'cache') });

      const signal = stopSignal();
      print(
        flags,
        { kubeconfig, url: api.url, at: cluster.at, position: cluster.position },
        () => kubeconfig,
      );
      printNotes([
        `That kubeconfig shows the cluster as it was at ${cluster.at}, which is record ${cluster.position}. Press Ctrl-C to stop.`,
        renderCaveats(cluster.unseen),
      ]);
      await untilAborted(signal);
      return 0;
    } finally {
      await api.close();
      rmSync(folder, { recursive: true, force: true });
    }
  });
}

/** Its exit code, as a shell would give it. */
async function runCommand([program = '', ...args]: readonly string[], variables: object): Promise<number> {
  const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, ...variables } });
  // The terminal sends Ctrl-C to the command too, and a shell or an editor lives on after that.
  process.on('SIGINT', () => process.stdin.isTTY || child.kill('SIGINT'));
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    printNotes(
      `sexton: Cannot run ${program}: ${isMissing ? 'there is no such program' : messageOf(error)}.`,
    );
    return isMissing ? 127 : 126;
  }
}
