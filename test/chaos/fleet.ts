import { setTimeout as sleep } from 'node:timers/promises';
import { spawnSexton } from '../support/sexton.ts';

/** Sexton's processes, each started again whenever it ends, as a Deployment would have it. */
export function startFleet(home: string, args: string[], roleSets: string[]) {
  const current = [];
  const crashes = [];
  let isStopping = false;
  const supervising = roleSets.map(async (roles, index) => {
    while (!isStopping) {
      current[index] = spawnSexton(home, ['run', ...args, '--roles', roles], { nodeArgs: [] });
      const { code, stderr } = await current[index].exited;
      // A process may refuse to start in an outage. Once started, only a signal may end it.
      if (/\n\s+at /.test(stderr) || (code !== null && stderr.includes('"Started."')))
        crashes.push(stderr.slice(-1500));
      await sleep(500);
    }
  });
  return {
    current,
    crashes,
    async stop() {
      isStopping = true;
      for (const sexton of current) sexton.signal('SIGKILL');
      await Promise.all(supervising);
    },
  };
}
