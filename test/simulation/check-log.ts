import { EXTERNAL_RESOURCE } from '@sexton/model';

const AUTHOR = {
  coverage: 'watcher',
  rule: 'watcher',
  heartbeat: 'watcher',
  'kind-discovered': 'watcher',
  step: 'planner',
  pass: 'planner',
};

/** Holds each commit, as it lands, to the guarantees that concern the log itself. */
export function checkLog(world) {
  const { database } = world;
  const leaders = {};
  const openAttempts = new Set();
  let known = new Map();
  let checked = 0;
  let epochs = 0;
  let isPaused = false;

  database.listeners.add(() => {
    for (const { position, type, subject, process, data } of world.records.slice(checked)) {
      if (type === 'leader-elected') leaders[data.role] = process;
      const isWatched = data.evidence !== 'not-found' && data.kind !== EXTERNAL_RESOURCE;
      const role = type === 'gone' && isWatched ? 'watcher' : AUTHOR[type];
      const isTeardownsOwn =
        process.startsWith('teardown') && (type === 'gone' || type === 'kind-discovered');
      if (role && leaders[role] !== process && !isTeardownsOwn)
        world.violate('deposed-leader', `${process} appended record ${position} after its term.`);
      if (type === 'pass' && data.differences > 0)
        world.violate('missed-decision', `The pass at ${position} found a difference.`);
      if (type === 'paused' || type === 'resumed') isPaused = type === 'paused';
      const [isAttempt, slot] = [type === 'attempt', `${subject}/${data.slot}`];
      if (isAttempt && isPaused && data.controller !== 'release')
        world.violate('write-while-paused', `Record ${position} is an attempt.`);
      if (isAttempt && openAttempts.has(slot))
        world.violate('overlapping-attempts', `Record ${position} is a second open attempt.`);
      if (isAttempt) openAttempts.add(slot);
      if (type === 'outcome' && !openAttempts.delete(slot))
        world.violate('second-outcome', `Record ${position} closes no open attempt.`);
      if (type === 'epoch-started') {
        known = new Map();
        epochs += 1;
        if (epochs > world.etcdRestores) world.violate('false-epoch', `Record ${position}: ${data.detail}`);
      }
      if (type === 'forgotten') for (const uid of data.uids) known.delete(uid);
      if (type === 'observed' || type === 'gone') checkObject(position, subject);
    }
    checked = world.records.length;
  });

  function checkObject(position, uid) {
    const [now] = database.tables.rows('objects', uid);
    const before = known.get(uid);
    known.set(uid, now);
    if (before?.epoch !== now.epoch) return;
    if (before.goneAt && !now.goneAt) world.violate('revived', `Record ${position} brought ${uid} back.`);
    if (Number(now.resourceVersion) < Number(before.resourceVersion))
      world.violate('went-back', `Record ${position} moved ${uid} back.`);
  }
}
