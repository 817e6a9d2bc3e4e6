import { addressOf } from '@sexton/model';
import type { Read } from '../controller.ts';
import type { Store } from '../ports/store.ts';
import { listLive, recordLists } from '../reads/live-lists.ts';
import { type ReadPorts, readLive, recordRead } from '../reads/live-read.ts';

/** Makes and records the reads that open gates. Jobs that need the same read at the same time share one. */
export class GateReads {
  readonly #ports: ReadPorts & { readonly store: Pick<Store, 'append'> };
  readonly #underWay = new Map<string, Promise<void>>();
  #lastLapsing: string | undefined;

  constructor(ports: ReadPorts & { readonly store: Pick<Store, 'append'> }) {
    this.#ports = ports;
  }

  make(read: Read, signal: AbortSignal): Promise<void> {
    const key = keyOf(read);
    const shared =
      this.#underWay.get(key) ?? this.#make(read, signal).finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, shared);
    return shared;
  }

  /** Renews a read that will soon be too old, if the batch before rested on it too. Otherwise nothing may need it again. */
  async renew(lapsing: Read, signal: AbortSignal): Promise<void> {
    const key = keyOf(lapsing);
    const isShared = key === this.#lastLapsing;
    this.#lastLapsing = isShared ? undefined : key;
    if (isShared) await this.make(lapsing, signal);
  }

  async #make(read: Read, signal: AbortSignal): Promise<void> {
    const { store } = this.#ports;
    if (read.type === 'lists') {
      for await (const lists of listLive(this.#ports, read.scopes, signal, { isUrgent: true }))
        await store.append((log) => recordLists(log, lists));
      return;
    }
    const found = await readLive(this.#ports, read.name, signal, { isUrgent: true });
    if (found) await store.append((log) => recordRead(log, found));
  }
}

function keyOf(read: Read): string {
  return read.type === 'object' ? addressOf(read.name) : JSON.stringify(read.scopes);
}
