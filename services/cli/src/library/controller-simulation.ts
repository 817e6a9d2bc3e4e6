import type { ControllerCode } from '@sexton/engine';
import { type LoadedController, toControllerCode } from '@sexton/loader';
import { DEFAULT_PROTECTION, formatFinding, type KindInfo, resolveRuleKinds } from '@sexton/model';
import type { TestOptions } from '@sexton/sdk';
import { OUTAGES, ProcessClock, type SimulatedProcess, Simulation } from '@sexton/simulator';
import { MemoryStore } from '@sexton/store';
import { replay } from '@sexton/verify';
import type { WatcherConfig } from '@sexton/watcher';
import { DEFAULT_QPS, type Role } from '../flags.ts';
import { runEngine } from '../wiring/engine.ts';
import { FakeProvider } from './fake-provider.ts';
import { leftBehind, problemsIn, unfinishedIn, writtenSince } from './settling.ts';

/** Longer than the longest wait between two retries. */
const SETTLE_WITHIN_MS = 600_000;
const LOOK_EVERY_MS = 1000;
/** To simulate a loop of writes for the whole of that time would take minutes. */
const MAX_LOOKS_AT_A_LOOP = 10;

const ALL: readonly Role[] = ['watcher', 'planner', 'worker'];
const TOPOLOGIES: readonly (readonly (readonly Role[])[])[] = [
  [ALL],
  [ALL, ALL],
  [['watcher'], ['planner'], ['worker'], ['worker']],
];

/** The real engine with one controller, in a simulation. */
export class ControllerSimulation extends Simulation {
  readonly provider: FakeProvider;
  readonly #code: LoadedController;
  readonly #config: WatcherConfig;
  readonly #seed: number | undefined;

  constructor(definition: object, kinds: readonly KindInfo[], { seed, results }: TestOptions) {
    super(seed ?? 0, kinds, true);
    this.#seed = seed;
    this.#code = toControllerCode({ ...definition, mode: 'Enforce' });
    this.provider = new FakeProvider(this, results);
    const { spec, locate } = this.#code;
    const errors = resolveRuleKinds(spec, kinds).errors.map(({ path, message }) =>
      formatFinding(locate(path, message)),
    );
    if (errors.length > 0)
      throw new Error([...errors, 'A custom kind goes in the option "kinds".'].join('\n'));
    const fileRules = { rules: [this.#code], errors: [] };
    // Each watch costs time, so where the controller says which kinds it needs, no others are watched.
    const watch = spec.controller?.makes && spec.controller.reads ? [] : null;
    this.#config = {
      fileRules: () => fileRules,
      protection: { ...DEFAULT_PROTECTION, skipLists: ['*'] },
      watch,
      ignore: [],
      namespaces: [],
      redactedFields: [],
      watchTimeoutMs: 30_000,
    };
    for (const roles of (seed === undefined ? undefined : this.random.pick(TOPOLOGIES)) ?? [ALL])
      this.start(roles);
  }

  start(roles: readonly string[]): SimulatedProcess {
    const main: Parameters<Simulation['run']>[0]['main'] = (ports, signal) => {
      const code: ControllerCode = {
        ...this.#code,
        call: (call) => this.provider.call(call, ports.runtime.clock),
      };
      return runEngine(
        { ...ports, roles: roles as Role[], config: this.#config, qps: DEFAULT_QPS, code: [code] },
        signal,
      );
    };
    return this.run({ name: 'process', main }, roles);
  }

  problems(): string[] {
    return problemsIn(this.database.tables);
  }

  /** Makes a change, under faults if there is a seed. Then it lets Sexton finish, and checks its work. */
  async step(change: () => void): Promise<void> {
    const { weather, random, timeline } = this;
    weather.isCalm = this.#seed === undefined;
    change();
    for (let left = weather.isCalm ? 0 : random.between(1, 8); left > 0; left -= 1) {
      await timeline.advance(random.between(1, random.chance(0.5) ? 300 : 5000));
      if (random.chance(0.4)) random.pick(Object.values(OUTAGES))?.(this);
    }
    weather.isCalm = true;
    await this.#settle(timeline.now());

    for (const message of leftBehind(this, this.provider.resources.keys()))
      this.violate('left-behind', message);
    if (this.database.tables.rows('leaders', 'planner')[0]?.passDifferences)
      this.violate('missed-decision', 'The background pass found a decision that the planner had missed.');
    const store = new MemoryStore(
      { build: 'simulation', process: 'auditor' },
      new ProcessClock(timeline),
      this.database,
    );
    for (const { message } of (await replay(store, { code: [this.#code] })).mismatches)
      this.violate('replay', message);
    const messages = this.violations.splice(0).map(({ guarantee, message }) => `${guarantee}: ${message}`);
    if (messages.length > 0)
      throw new Error(
        [
          `The simulation${this.#seed === undefined ? '' : ` with the seed ${this.#seed}`} found faults.`,
          ...messages,
        ].join('\n'),
      );
  }

  async #settle(calmSince: string): Promise<void> {
    let unfinished: string[] = [];
    let streaks = new Map<string, number>();
    // Two looks in a row must find nothing, as a record can be on its way at any one.
    for (let waitedMs = 0, quiet = 0; waitedMs < SETTLE_WITHIN_MS; waitedMs += LOOK_EVERY_MS) {
      const lookedAt = this.timeline.now();
      await this.timeline.advance(LOOK_EVERY_MS);
      const written = writtenSince(this.database.tables, lookedAt);
      streaks = new Map(written.map((what) => [what, (streaks.get(what) ?? 0) + 1]));
      for (const [what, looks] of streaks)
        if (looks === MAX_LOOKS_AT_A_LOOP)
          this.violate(
            'never-settled',
            `${what} is written without end. Does it depend on itself, or on the time?`,
          );
      unfinished = unfinishedIn(this, calmSince);
      quiet = unfinished.length === 0 ? quiet + 1 : 0;
      if (quiet === 2 || this.violations.length > 0) return;
    }
    this.violate(
      'never-settled',
      `After ${SETTLE_WITHIN_MS / 60_000} simulated minutes, ${unfinished.slice(0, 5).join(', and ')}.`,
    );
  }
}
