import type { Clock } from '@sexton/engine';
import { MemoryStore } from '../../packages/store/src/memory/memory-store.ts';
import { Given } from './given.ts';

/** A log that is written by hand, as with `Given`, and is then read through a memory store. */
export class GivenStore extends Given {
  // The constructor of Given adds records before a field's initial value would be set.
  declare unsaved;

  /** Time moves only when the test, or a sleep, moves it. */
  readonly time: Clock = {
    now: () => this.now,
    sleep: async (durationMs) => void this.after(durationMs / 1000),
  };
  readonly store = new MemoryStore({ build: 'test', process: 'test' }, this.time);

  override add(entry, body = null) {
    this.unsaved ??= [];
    this.unsaved.push({ entry, body, at: this.now });
    return super.add(entry, body);
  }

  /** Appends to the store what has been written since the last call, each record at its own time. */
  async save() {
    const { now } = this;
    for (const { entry, body, at } of this.unsaved.splice(0)) {
      this.now = at;
      await this.store.append((log) => log.add(entry, body));
    }
    this.now = now;
    return this;
  }

  /** A ConfigMap whose uid is its name. */
  configMap(name, namespace = 'apps', rest = {}) {
    return this.see('ConfigMap', { namespace, name, uid: name }, rest);
  }

  /** Someone else creates and deletes each of these ConfigMaps. */
  deleted(names, namespace = 'apps') {
    for (const name of names) this.configMap(name, namespace).gone(name);
    return this;
  }
}
