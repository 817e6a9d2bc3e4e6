import type { Simulation } from './simulation.ts';

/** The faults that are events, as opposed to the steady bad weather. Each one ends by itself. */
export const OUTAGES = {
  kill: (world) => world.replace(world.random.pick(world.processes), (process) => process.kill()),
  terminate: (world) => world.replace(world.random.pick(world.processes), (process) => process.terminate()),
  freeze: ({ processes, random }) => random.pick(processes)?.freeze(random.between(1000, 25_000)),
  freezeAll({ processes, random }) {
    const durationMs = random.between(6000, 20_000);
    for (const process of processes) process.freeze(durationMs);
  },
  compact: ({ server }) => server.restart(),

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
} as const satisfies Record<string, (world: Simulation) => void>;
