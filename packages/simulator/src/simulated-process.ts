import {
  type Cluster,
  Executor,
  type ExecutorFactory,
  type Queue,
  type Runtime,
  type Store,
} from '@sexton/engine';
import { Problem } from '@sexton/model';
import { InProcessQueue } from '@sexton/queue';
import { type MemoryDatabase, MemoryStore } from '@sexton/store';
import { type Network, simulatedCluster } from './simulated-cluster.ts';
import { ProcessClock } from './timeline.ts';

/** How long Postgres lets a silent session keep its locks. */
const SESSION_TIMEOUT_MS = 10_000;

function ignore(): void {}

/** What a process is run in. */
export interface Host extends Network {
  readonly database: MemoryDatabase;
  readonly consumers: Set<(decision: number) => unknown>;
  processes: SimulatedProcess[];
  violate(guarantee: string, message: string): void;
}

interface Ports {
  readonly cluster: Cluster;
  readonly executorOn: ExecutorFactory;
  readonly store: Store;
  readonly queue: Queue;
  readonly runtime: Runtime;
}

export type Main = (ports: Ports, signal: AbortSignal) => Promise<unknown>;

/** One `sexton run` or one command: the real code, on ports that are slow, fail, and stop dead when it is killed. */
export class SimulatedProcess {
  readonly clock: ProcessClock;
  readonly name: string;
  /** A command has none. */
  readonly roles: readonly string[] | undefined;
  isOver = false;
  /** What a command returned, or the problem that it reported. */
  result: unknown;
  readonly #world: Host;
  readonly #memory: MemoryStore;
  readonly #stop = new AbortController();
  readonly #undo: (() => unknown)[] = [];

  constructor(world: Host, name: string, main: Main, roles?: readonly string[]) {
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
    const ports: Ports = {
      cluster,
      executorOn: (given) => new Executor({ ...given, cluster }, cluster),
      store: this.#store(),
      queue: this.#queue(),
      runtime,
    };
    const exit = (result: unknown): void => {
      this.result = result;
      this.kill();
    };
    main(ports, this.#stop.signal).then(exit, (error) =>
      !roles && error instanceof Problem
        ? exit(error)
        : world.violate('crash', `${name} threw: ${error.stack}`),
    );
  }

  terminate(): void {
    this.#stop.abort();
  }

  kill(): void {
    [this.isOver, this.clock.isDead] = [true, true];
    this.#world.processes = this.#world.processes.filter((each) => each !== this);
    for (const undo of this.#undo) undo();
    this.loseSession();
  }

  freeze(durationMs: number): void {
    const { timeline } = this.#world;
    this.clock.frozenUntilMs = Math.max(this.clock.frozenUntilMs, timeline.nowMs + durationMs);
    if (durationMs > SESSION_TIMEOUT_MS) timeline.after(SESSION_TIMEOUT_MS, () => this.loseSession());
  }

  loseSession(): void {
    this.#memory.close();
  }

  #store(): Store {
    const { weather, random } = this.#world;
    const memory = this.#memory;
    const outage = (): Problem => new Problem('unavailable', 'Simulated: the store is away.');
    const across = async <T>(call: () => Promise<T>, mayBeLost = false): Promise<T> => {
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
      writeFault: () => memory.writeFault(),
      rebuild: () => across(() => memory.rebuild()),
      truncate: (truncation, seal) => across(() => memory.truncate(truncation, seal)),
      load: (head, chunks) => across(() => memory.load(head, chunks)),
      close: () => memory.close(),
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
        const tell = (): unknown => this.clock.after(random.between(0, 4000), () => lost.abort());
        if (lease.lost.aborted) tell();
        lease.lost.addEventListener('abort', tell);
        return { lost: lost.signal, release: () => lease.release() };
      },
    };
  }

  #queue(): Queue {
    const { weather, random, timeline, consumers } = this.#world;
    const deliver = (decision: number): unknown =>
      timeline.after(weather.delayMs('slowRequest', 5000), () => random.pick([...consumers])?.(decision));
    return {
      close: async () => {},
      async enqueue(decisions) {
        for (const decision of decisions) {
          if (!weather.strikes('lostJob')) deliver(decision);
          if (weather.strikes('duplicateJob')) deliver(decision);
        }
      },
      consume: (concurrency, handle) => {
        const local = new InProcessQueue();
        const consumer = local.consume(concurrency, handle);
        const accept = (decision: number): unknown => this.clock.after(0, () => local.enqueue([decision]));
        consumers.add(accept);
        this.#undo.push(() => consumers.delete(accept));
        return consumer;
      },
    };
  }
}
