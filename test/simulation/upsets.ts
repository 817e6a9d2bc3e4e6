import { OUTAGES } from '@sexton/simulator';

/** A restore of etcd takes the API server away for longer than a confirming read stays fresh. */
const RESTORE_DOWNTIME_MS = 36_000;

const { storeRestart, silence, partition, ...ofProcesses } = OUTAGES;

/** The faults that are events. A seed picks among them by their order. */
export const UPSETS = {
  ...ofProcesses,

  approve: ({ operator, random }) => operator.approveAll(random.between(0, 4000)),

  pause({ operator: { controls }, timeline, random }) {
    controls.pause(null, 'operator');
    timeline.after(random.between(1000, 15_000), () => controls.resume('operator'));
  },

  storeRestart,
  silence,
  partition,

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
