import { writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { answersFrom } from '@sexton/audit';
import { DEFAULT_PROTECTION, isOutage, readRuleFiles, TaskGroup, untilAborted } from '@sexton/core';
import { InProcessQueue } from '@sexton/queue';
import { type ControlPlane, findPrograms, startControlPlane } from '@sexton/sandbox';
import { BUILD } from '../build.ts';
import type { OutputFlags } from '../flags.ts';
import { type Lines, printLines } from '../text/output.ts';
import { runEngine } from '../wiring/engine.ts';
import { createLogger } from '../wiring/logger.ts';
import { reachCluster } from '../wiring/open-cluster.ts';
import { openStore } from '../wiring/open-store.ts';
import { stopSignal, systemClock } from '../wiring/runtime.ts';
import { review } from './review.ts';
import { DOWNSTREAMS, NAMESPACE, PREMISE, play, RULE, withColleague } from './story.ts';

/** The log of a real run, as `sexton demo --record` writes it. */
const RECORDING = new URL('../examples/demo.sexton', import.meta.url);

type DemoFlags = OutputFlags & { readonly record?: string };
type Say = (...lines: Lines) => void;

export async function demo(flags: DemoFlags): Promise<number> {
  const say: Say = (...lines) => (flags.output === 'text' ? printLines(lines) : undefined);
  const signal = stopSignal();
  let plane: ControlPlane;
  try {
    const programs = await findPrograms('control-plane', process.env, say);
    say('Starting etcd and kube-apiserver on loopback. Your own kubeconfig is not read.');
    plane = await startControlPlane({ programs });
  } catch (error) {
    if (!isOutage(error)) throw error;
    say(
      'No local control plane can be started.',
      error.message,
      '',
      'Here is a recording of a real run, audited and replayed now.',
      '',
      ...PREMISE,
      '',
    );
    return (await review(
      flags,
      answersFrom(await openStore(fileURLToPath(RECORDING), 'visitor'), systemClock),
      false,
    ))
      ? 0
      : 1;
  }
  return playLive(plane, flags, say, signal)
    .catch((error: unknown) => (signal.aborted ? 0 : Promise.reject(error)))
    .finally(() => plane.stop());
}

async function playLive(
  plane: ControlPlane,
  flags: DemoFlags,
  say: Say,
  signal: AbortSignal,
): Promise<number> {
  say(
    'Starting Sexton on the embedded store, with this rule:',
    '',
    ...RULE.split('\n').map((line) => line && `  ${line}`),
  );

  const { cluster } = await reachCluster({ kubeconfig: plane.kubeconfig }, signal);
  const storeDir = join(plane.dir, 'store');
  const store = await openStore(storeDir, 'service', { build: BUILD, process: 'demo' });
  const answers = answersFrom(store, systemClock);
  const fileRules = { rules: readRuleFiles([{ file: 'rules.yaml', text: RULE }]).rules, errors: [] };
  const parts = {
    roles: ['watcher', 'planner', 'worker'] as const,
    config: {
      fileRules: () => fileRules,
      protection: DEFAULT_PROTECTION,
      watch: ['ConfigMap'],
      namespaces: [],
      redactedFields: [],
      watchTimeoutMs: 30_000,
    },
    qps: 50,
    cluster: withColleague(cluster, plane.request),
    store,
    queue: new InProcessQueue(),
    runtime: { clock: systemClock, random: Math.random, logger: createLogger('warn', true) },
  };

  let replays = false;
  const tasks = new TaskGroup(signal);
  tasks.spawn((stop) => runEngine(parts, stop));
  tasks.spawn(async (stop) => {
    say(...PREMISE, '');
    await play(plane.request, answers, stop);
    replays = await review(flags, answers, true);
    if (flags.record) await writeFile(flags.record, await answers.export());
    if (!process.stdout.isTTY || !process.stdin.isTTY || flags.output !== 'text') return tasks.stop();
    say(...invitation(storeDir, plane.kubeconfig));
    return untilAborted(stop);
  });
  await tasks.join().finally(() => store.close());
  return replays ? 0 : 1;
}

function invitation(storeDir: string, kubeconfig: string): Lines {
  const script = relative(process.cwd(), process.argv[1] ?? '');
  const sexton = script.endsWith('sexton.js') ? `node ${script}` : 'sexton';
  return [
    '',
    'The cluster and Sexton are still running. In another terminal, in this folder, try:',
    '',
    `  export SEXTON_STORE=${storeDir} KUBECONFIG=${kubeconfig}`,
    `  ${sexton} status`,
    `  kubectl -n default create configmap mine && kubectl -n default delete configmap mine`,
    `  ${sexton} why cm/mine`,
    `  ${sexton} why cm/${DOWNSTREAMS.changed} -n ${NAMESPACE} -o json`,
    '',
    'Press Ctrl-C to stop everything and remove its files.',
  ];
}
