import { canonicalJson, TaskGroup } from '@sexton/core';
import { Feed } from './feed.ts';
import type { Recording } from './recording.ts';
import type { Scope } from './scopes.ts';

interface Running {
  readonly scope: Scope;
  stop(): Promise<void>;
}

/** The feeds that are running. A scope that changes, as when its version does, gets a new feed. */
export class Feeds {
  readonly #recording: Recording;
  readonly #tasks: TaskGroup;
  readonly #running = new Map<string, Running>();

  constructor(recording: Recording, tasks: TaskGroup) {
    this.#recording = recording;
    this.#tasks = tasks;
  }

  has(scope: Scope): boolean {
    return this.#running.has(canonicalJson(scope));
  }

  /** Returns whether there were any to stop. */
  async stop(unwanted: (scope: Scope) => boolean): Promise<boolean> {
    const stopping = [...this.#running].filter(([, { scope }]) => unwanted(scope));
    for (const [key] of stopping) this.#running.delete(key);
    await Promise.all(stopping.map(([, feed]) => feed.stop()));
    return stopping.length > 0;
  }

  async start(scopes: readonly Scope[]): Promise<void> {
    const starting = scopes.filter((scope) => !this.has(scope));
    if (starting.length === 0) return;
    const cursors = await this.#recording.store.read((snapshot) => snapshot.cursors());
    for (const scope of starting) {
      const cursor = cursors.find(
        ({ kind, namespace }) => kind === scope.info.kind && namespace === scope.namespace,
      );
      const own = new TaskGroup(this.#tasks.signal);
      own.spawn((signal) => new Feed(this.#recording, scope, cursor, signal).run());
      const finished = own.join();
      this.#tasks.spawn(() => finished);
      const stop = (): Promise<void> => {
        own.stop();
        return finished;
      };
      this.#running.set(canonicalJson(scope), { scope, stop });
    }
  }
}
