import { Executor, type Queue, type Store } from '@sexton/engine';
import { Problem } from '@sexton/model';
import { InProcessQueue } from '@sexton/queue';
import { MemoryStore } from '../../packages/store/src/memory/memory-store.ts';
import { simulatedCluster } from './simulated-cluster.ts';
import { ProcessClock } from './timeline.ts';

/** How long Postgres lets a silent session keep its locks. */
const SESSION_TIMEOUT_MS = 10_000;
const ignore = () => {};

/** One `sexton run` or one command: the real code, on ports that are slow, fail, and stop dead when it is killed. */
export class SimulatedProcess {
  readonly clock: ProcessClock;
  readonly name: string;
  /** A command has none. */
  readonly roles?: string[];
  isOver = false;
  /** What a command returned, or the problem that it reported. */
  result;
  readonly #world;
  readonly #memory: MemoryStore;
  readonly #stop = new AbortController();
  readonly #undo = [];

  constructor(world, name, main, roles?) {
    const { timeline, database, random } = world;
    this.#world = world;
    this.name = name;
    this.roles = roles;
    this.clock = new ProcessClock(timeline);
    this.#memory = new MemoryStore({ build: 'simulation', process: name }, this.clock, database);
    const runtime = {
      clock: this.clock,
      random: random.next,
      logger: { debug: ignore, info: ignore, warn: ignore },
    };
    const cluster = simulatedCluster(world, this.clock, name);
    const ports = {
      cluster,
      executorOn: (given) => new Executor({ ...given, cluster }, cluster),
      store: this.#store(),
      queue: this.#queue(),
      runtime,
    };
    const exit = (result) => {
      this.result = result;
      this.kill();
    };
    main(ports, this.#stop.signal).then(exit, (error) =>
      !roles && error instanceof Problem
        ? exit(error)
        : world.violate('crash', `${name} threw: ${error.stack}`),
    );
  }

  terminate() {
    this.#stop.abort();
  }

  kill() {
    [this.isOver, this.clock.isDead] = [true, true];
    this.#world.processes = this.#world.processes.filter((each) => each !== this);
    for (const undo of this.#undo) undo();
    this.loseSession();
  }

  freeze(durationMs) {
    const { timeline } = this.#world;
    this.clock.frozenUntilMs = Math.max(this.clock.frozenUntilMs, timeline.nowMs + durationMs);
    if (durationMs > SESSION_TIMEOUT_MS) timeline.after(SESSION_TIMEOUT_MS, () => this.loseSession());
  }

  loseSession() {
    this.#memory.close();
  }

  #store(): Store {
    const { weather, random } = this.#world;
    const memory = this.#memory;
    const outage = () => new Problem('unavailable', 'Simulated: the store is away.');
    const across = async (call, mayBeLost = false) => {
      await this.clock.sleep(weather.delayMs('slowStore', 1500));
      if (weather.storeDown) throw outage();
      const result = await call();
      await this.clock.sleep(weather.delayMs('slowStore', 1500));
      if (mayBeLost && weather.strikes('lostCommit')) throw outage();
      return result;
    };
    return {
      id: memory.id,
      writer: memory.writer,
      append: (work) => across(() => memory.append(work), true),
      read: (use) => across(() => memory.read(use)),
      readCommitted: (use) => across(() => memory.readCommitted(use)),
      snapshotPart: (index) => across(() => memory.snapshotPart(index)),
      records: (query) => across(() => memory.records(query)),
      head: () => across(() => memory.head()),
      isLeased: (name) => across(() => memory.isLeased(name)),
      onAppend: (listener) => {
        const undo = memory.onAppend(() => this.clock.after(1, listener));
        this.#undo.push(undo);
        return undo;
      },
      lease: async (name) => {
        const lease = await across(() => memory.lease(name));
        if (!lease) return null;
        // A process hears that it has lost a lease only later. Until then, the fence must hold it.
        const lost = new AbortController();
        const tell = () => this.clock.after(random.between(0, 4000), () => lost.abort());
        if (lease.lost.aborted) tell();
        lease.lost.addEventListener('abort', tell);
        return { lost: lost.signal, release: () => lease.release() };
      },
    };
  }

  #queue(): Queue {
    const { weather, random, timeline, consumers } = this.#world;
    const deliver = (decision) =>
      timeline.after(weather.delayMs('slowRequest', 5000), () => random.pick([...consumers])?.(decision));
    return {
      async enqueue(decisions) {
        for (const decision of decisions) {
          if (!weather.strikes('lostJob')) deliver(decision);
          if (weather.strikes('duplicateJob')) deliver(decision);
        }
      },
      consume: (concurrency, handle) => {
        const local = new InProcessQueue();
        const consumer = local.consume(concurrency, handle);
        const accept = (decision) => this.clock.after(0, () => local.enqueue([decision]));
        consumers.add(accept);
        this.#undo.push(() => consumers.delete(accept));
        return consumer;
      },
    };
  }
}
