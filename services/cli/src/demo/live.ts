import { writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { controlsFrom } from '@sexton/controls';
import { type Discovery, type Store, TaskGroup } from '@sexton/engine';
import { BUILD, systemClock } from '@sexton/host';
import { canReferTo, DEFAULT_PROTECTION, type Kind, readRuleFiles } from '@sexton/model';
import { queriesOn } from '@sexton/protocol';
import { extractDeletes } from '@sexton/queries';
import { InProcessQueue } from '@sexton/queue';
import { type ControlPlane, findPrograms, startControllerManager } from '@sexton/sandbox';
import { readAudit } from '../input/read-audit.ts';
import { createLogger } from '../text/logger.ts';
import { type Lines, print } from '../text/output.ts';
import { type EngineParts, runEngine } from '../wiring/engine.ts';
import { reachCluster } from '../wiring/open-cluster.ts';
import { openStore } from '../wiring/open-store.ts';
import { MORE_RULES, playSecondAct } from './second-act.ts';
import { type Show, withConsole } from './show.ts';
import { strictly } from './stage.ts';
import {
  closePreview,
  DOWNSTREAMS,
  NAMESPACE,
  PREMISE,
  RULE,
  untilCleanedUp,
  withColleague,
} from './story.ts';
import { showDeletions, showReplay, showScan, showWhy } from './tour.ts';
import { showUndo } from './undo.ts';

const AUDIT_POLL_MS = 1000;

/** Runs Sexton on a control plane while the story is played. Returns whether its log replays. */
export async function playLive(plane: ControlPlane, show: Show): Promise<boolean> {
  const { flags, say, signal } = show;
  say('Starting Sexton, which records what happens in that cluster.');

  const reached = await reachCluster({ kubeconfig: plane.kubeconfig }, signal);
  const { cluster, executorOn } = reached;
  const storeDir = join(plane.dir, 'store');
  const store = await openStore(storeDir, 'service', { writer: { build: BUILD, process: 'demo' } });
  const queries = queriesOn(store, systemClock);
  const rulesIn = (text: string): ReturnType<EngineParts['config']['fileRules']> => ({
    rules: readRuleFiles([{ file: 'rules.yaml', text }]).rules,
    errors: [],
  });
  let fileRules = rulesIn('');
  const parts: EngineParts = {
    roles: ['watcher', 'planner', 'worker'],
    config: {
      fileRules: () => fileRules,
      protection: DEFAULT_PROTECTION,
      watch: kindsToWatch(reached.discovery),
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
    await closePreview(strictly(plane.request), queries, stop);
    say('', ...PREMISE, '', '1. SCAN. Find what is left behind. This changes nothing.');
    const scan = await showScan(show, queries, NAMESPACE);

    say('', '2. DELETE. Add a rule that deletes such ConfigMaps once their trigger is gone.', '');
    say(...RULE.split('\n').map((line) => line && `  ${line}`));
    fileRules = rulesIn(`${RULE}---\n${MORE_RULES}`);
    await untilCleanedUp(queries, stop);
    const deletions = await showDeletions(show, queries);
    const why = await showWhy(show, queries, deletions);
    const restored = await showUndo(show, queries, reached, store);
    const replay = await showReplay(show, queries);
    if (flags.output === 'json')
      print(flags, { live: true, scan, deletions, why, restored, replay }, () => []);
    replays = replay.mismatchCount === 0;
    if (!show.stays && !flags.record) return tasks.stop();

    say(
      '',
      'Adding more for the console to show: a cascade, a rule over its budget, a stuck object and some edits.',
    );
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

/** Watching every kind would slow the demo down. But to call an object unused, `scan` must see all that could use it. */
function kindsToWatch({ kinds }: Discovery): Kind[] {
  const used = ['ConfigMap', 'PersistentVolumeClaim'];
  const users = kinds.filter((info) => used.some((kind) => canReferTo(info, kind))).map(({ kind }) => kind);
  return [...new Set([...used, ...users, 'Ingress.networking.k8s.io', 'Service'])];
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
    `  ${sexton} scan -n shop`,
    `  kubectl -n default create configmap mine && kubectl -n default delete configmap mine`,
    `  ${sexton} why cm/mine`,
    `  ${sexton} why cm/${DOWNSTREAMS.changed} -n ${NAMESPACE} -o json`,
    '',
  ];
}
