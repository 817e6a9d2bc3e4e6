/** A restore of etcd takes the API server away for longer than a confirming read stays fresh. */
const RESTORE_DOWNTIME_MS = 36_000;

/** The faults that are events, as opposed to the steady bad weather. Each one ends by itself. */
export const UPSETS = {
  kill: (world) => world.replace(world.random.pick(world.processes), (process) => process.kill()),
  terminate: (world) => world.replace(world.random.pick(world.processes), (process) => process.terminate()),
  freeze: ({ processes, random }) => random.pick(processes)?.freeze(random.between(1000, 25_000)),
  freezeAll({ processes, random }) {
    const durationMs = random.between(6000, 20_000);
    for (const process of processes) process.freeze(durationMs);
  },
  compact: ({ server }) => server.restart(),

  approve: ({ operator, random }) => operator.approveAll(random.between(0, 4000)),

  pause({ operator: { controls }, timeline, random }) {
    controls.pause(null, 'operator');
    timeline.after(random.between(1000, 15_000), () => controls.resume('operator'));
  },

  storeRestart({ weather, processes, timeline, random }) {
    weather.storeDown = true;
    for (const process of processes) process.loseSession();
    timeline.after(random.between(500, 16_000), () => {
      weather.storeDown = false;
    });
  },

  silence({ weather, timeline }) {
    weather.silencedAtMs = timeline.nowMs;
  },

  partition({ weather, timeline, random }) {
    [weather.isPartitioned, weather.silencedAtMs] = [true, timeline.nowMs];
    timeline.after(random.between(2000, 25_000), () => {
      weather.isPartitioned = false;
    });
  },

  forbid({ weather, timeline, random }) {
    const kind = random.pick(['ConfigMap', 'ServiceAccount']);
    weather.forbidden.add(kind);
    timeline.after(random.between(2000, 20_000), () => weather.forbidden.delete(kind));
  },

  /** Takes a snapshot now, and goes back to it a little later, with or without a bump of the revision. */
  rewind(world) {
    const { server, weather, timeline, random } = world;
    if (world.isRewinding) return;
    world.isRewinding = true;
    const snapshot = server.snapshot();
    timeline.after(random.between(2000, 15_000), () => {
      weather.apiDown = true;
      server.restore(snapshot, random.chance(0.5) ? 10_000 : 0);
      world.etcdRestores += 1;
      timeline.after(RESTORE_DOWNTIME_MS, () => {
        [weather.apiDown, world.isRewinding] = [false, false];
      });
    });
  },
};
