import { writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { controlsFrom } from '@sexton/controls';
import { type Store, TaskGroup } from '@sexton/engine';
import { BUILD, systemClock } from '@sexton/host';
import { DEFAULT_PROTECTION, readRuleFiles } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { extractDeletes } from '@sexton/queries';
import { InProcessQueue } from '@sexton/queue';
import { type ControlPlane, findPrograms, startControllerManager } from '@sexton/sandbox';
import { readAudit } from '../input/read-audit.ts';
import { createLogger } from '../text/logger.ts';
import type { Lines } from '../text/output.ts';
import { type EngineParts, runEngine } from '../wiring/engine.ts';
import { reachCluster } from '../wiring/open-cluster.ts';
import { openStore } from '../wiring/open-store.ts';
import { review } from './review.ts';
import { MORE_RULES, playSecondAct } from './second-act.ts';
import { type Show, withConsole } from './show.ts';
import { DOWNSTREAMS, NAMESPACE, PREMISE, play, RULE, withColleague } from './story.ts';

const AUDIT_POLL_MS = 1000;

/** Runs Sexton on a control plane while the story is played. Returns whether its log replays. */
export async function playLive(plane: ControlPlane, show: Show): Promise<boolean> {
  const { flags, say, signal } = show;
  say(
    'Starting Sexton on the embedded store, with this among its rules:',
    '',
    ...RULE.split('\n').map((line) => line && `  ${line}`),
  );

  const { cluster, executorOn } = await reachCluster({ kubeconfig: plane.kubeconfig }, signal);
  const storeDir = join(plane.dir, 'store');
  const store = await openStore(storeDir, 'service', { writer: { build: BUILD, process: 'demo' } });
  const queries = queriesOn(store, systemClock);
  const fileRules = {
    rules: readRuleFiles([{ file: 'rules.yaml', text: `${RULE}---\n${MORE_RULES}` }]).rules,
    errors: [],
  };
  const parts: EngineParts = {
    roles: ['watcher', 'planner', 'worker'],
    config: {
      fileRules: () => fileRules,
      protection: DEFAULT_PROTECTION,
      watch: ['ConfigMap', 'ReplicaSet.apps', 'Pod'],
      ignore: [],
      namespaces: [],
      redactedFields: [],
      watchTimeoutMs: 30_000,
    },
    qps: 50,
    cluster,
    executorOn: (ports) => executorOn({ ...ports, store: withColleague(store, plane.request) }),
    store,
    queue: new InProcessQueue(),
    runtime: { clock: systemClock, random: Math.random, logger: createLogger('warn', true) },
  };

  let replays = false;
  const tasks = new TaskGroup(signal);
  tasks.spawn((stop) => runEngine(parts, stop));
  tasks.spawn(async (stop) => {
    say(...PREMISE, '');
    await play(plane.request, queries, stop);
    replays = await review(flags, queries, true);
    if (!show.stays && !flags.record) return tasks.stop();

    say('', 'Playing a second act for the console: a cascade, and a wave that goes over its budget.');
    const controllers = await findPrograms('controllers', process.env).then(
      (programs) =>
        startControllerManager(programs, plane, [
          '--controllers=deployment,replicaset',
          '--kube-api-qps=200',
        ]),
      () => null,
    );
    try {
      await playSecondAct(plane, queries, controllers !== null, stop);
      await ingestAuditLog(plane, store);
      if (flags.record) await writeFile(flags.record, await queries.export());
      if (!show.stays) return tasks.stop();
      await withConsole(store, show, invitation(storeDir, plane.kubeconfig), async () => {
        for (; !stop.aborted; await systemClock.sleep(AUDIT_POLL_MS, stop))
          await ingestAuditLog(plane, store);
      });
    } finally {
      await controllers?.stop();
    }
  });
  await tasks.join().finally(() => store.close());
  return replays;
}

/** It is short, and the store leaves out what it has already. */
async function ingestAuditLog({ auditLog }: ControlPlane, store: Store): Promise<void> {
  const requests = [];
  for await (const { value } of readAudit(auditLog)) requests.push(...extractDeletes(value).requests);
  await controlsFrom(store, systemClock, 'store').ingest(requests);
}

function invitation(storeDir: string, kubeconfig: string): Lines {
  const script = relative(process.cwd(), process.argv[1] ?? '');
  const sexton = script.endsWith('sexton.js') ? `node ${script}` : 'sexton';
  return [
    'The cluster and Sexton are still running. In another terminal, in this folder, try:',
    '',
    `  export SEXTON_STORE=${storeDir} KUBECONFIG=${kubeconfig}`,
    `  ${sexton} status`,
    `  kubectl -n default create configmap mine && kubectl -n default delete configmap mine`,
    `  ${sexton} why cm/mine`,
    `  ${sexton} why cm/${DOWNSTREAMS.changed} -n ${NAMESPACE} -o json`,
    '',
  ];
}
