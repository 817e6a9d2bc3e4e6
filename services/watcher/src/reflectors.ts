import { TaskGroup } from '@sexton/engine';
import { canonicalJson, type Instant, type Kind } from '@sexton/model';
import { Reflector } from './reflector.ts';
import type { Scope } from './scopes.ts';
import type { WatcherContext } from './watcher-context.ts';

interface Running {
  readonly scope: Scope;
  readonly reflector: Reflector;
  stop(): Promise<void>;
}

/** The reflectors that are running. A scope that changes, as when its version does, gets a new reflector. */
export class Reflectors {
  readonly #context: WatcherContext;
  readonly #tasks: TaskGroup;
  readonly #running = new Map<string, Running>();

  constructor(context: WatcherContext, tasks: TaskGroup) {
    this.#context = context;
    this.#tasks = tasks;
  }

  has(scope: Scope): boolean {
    return this.#running.has(canonicalJson(scope));
  }

  /** Null for a scope that has no reflector. */
  currentAt(kind: Kind, namespace: string): Instant | null {
    for (const { scope, reflector } of this.#running.values())
      if (scope.info.kind === kind && scope.namespace === namespace) return reflector.currentAt;
    return null;
  }

  /** Returns whether there were any to stop. */
  async stop(unwanted: (scope: Scope) => boolean): Promise<boolean> {
    const stopping = [...this.#running].filter(([, { scope }]) => unwanted(scope));
    for (const [key] of stopping) this.#running.delete(key);
    await Promise.all(stopping.map(([, running]) => running.stop()));
    return stopping.length > 0;
  }

  async start(scopes: readonly Scope[]): Promise<void> {
    const starting = scopes.filter((scope) => !this.has(scope));
    if (starting.length === 0) return;
    const cursors = await this.#context.store.read((snapshot) => snapshot.cursors());
    for (const scope of starting) {
      const cursor = cursors.find(
        ({ kind, namespace }) => kind === scope.info.kind && namespace === scope.namespace,
      );
      const own = new TaskGroup(this.#tasks.signal);
      const reflector = new Reflector(this.#context, scope, cursor, own.signal);
      own.spawn(() => reflector.run());
      const finished = own.join();
      this.#tasks.spawn(() => finished);
      const stop = (): Promise<void> => {
        own.stop();
        return finished;
      };
      this.#running.set(canonicalJson(scope), { scope, reflector, stop });
    }
  }
}
