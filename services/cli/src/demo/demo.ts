import { fileURLToPath } from 'node:url';
import { isOutage, untilAborted } from '@sexton/engine';
import { stopSignal, systemClock } from '@sexton/host';
import { Problem } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { type ControlPlane, findPrograms, startControlPlane } from '@sexton/sandbox';
import { print, printLines } from '../text/output.ts';
import { openStore } from '../wiring/open-store.ts';
import { playLive } from './live.ts';
import { type DemoFlags, type Show, withConsole } from './show.ts';
import { PREMISE } from './story.ts';
import { showDeletions, showReplay, showScan, showWhy } from './tour.ts';
import { showUndoPlan } from './undo.ts';

const example = (name: string): string => fileURLToPath(new URL(`../examples/${name}`, import.meta.url));

export async function demo(flags: DemoFlags): Promise<number> {
  const isText = flags.output === 'text';
  if (flags.serve && !isText) throw new Problem('input', 'Give --serve or -o json, not both.');
  const show: Show = {
    flags,
    stays: flags.serve === true || (isText && process.stdout.isTTY && process.stdin.isTTY),
    signal: stopSignal(),
    say: (...lines) => (isText ? printLines(lines) : undefined),
  };
  const replays = await startPlane(show).then(
    (plane) =>
      playLive(plane, show)
        .catch((error: unknown) => show.signal.aborted || Promise.reject(error))
        .finally(() => plane.stop()),
    (error: unknown) => (isOutage(error) ? playRecording(error, show) : Promise.reject(error)),
  );
  if (!show.stays) show.say('', 'To see it in the console, run this in a terminal, or add --serve.');
  return replays ? 0 : 1;
}

async function startPlane({ say }: Show): Promise<ControlPlane> {
  const programs = await findPrograms('control-plane', process.env, say);
  say('Starting etcd and kube-apiserver on loopback. Your own kubeconfig is not read.');
  return startControlPlane({ programs, auditPolicyFile: example('audit-policy.yaml') });
}

/** The recording is the log of a real run, as `sexton demo --record` writes it. */
async function playRecording(obstacle: Problem, show: Show): Promise<boolean> {
  show.say(
    'No local control plane can be started.',
    obstacle.message,
    '',
    'Here is the log of an earlier run instead. Every answer below is worked out from it now.',
    '',
    '1. SCAN. Find what was left behind when the recording ended.',
  );
  const store = await openStore(example('demo.sexton'), 'existing');
  const queries = queriesOn(store, systemClock);
  const scan = await showScan(show, queries, 'preview-staging');
  show.say('', '2. DELETE. Earlier in the recording, a rule removed some other leftovers.', ...PREMISE);
  const deletions = await showDeletions(show, queries);
  const why = await showWhy(show, queries, deletions);
  await showUndoPlan(show, queries);
  const replay = await showReplay(show, queries);
  if (show.flags.output === 'json')
    print(show.flags, { live: false, scan, deletions, why, replay }, () => []);
  if (show.stays) await withConsole(store, show, [], () => untilAborted(show.signal));
  return replay.mismatchCount === 0;
}
