import { isActive, livingOf, type Row, type Scan } from '@sexton/state';
import type { Planning } from '../controller.ts';
import type { Snapshot } from '../ports/store.ts';

/** Scans waiting their turn. One that is added again starts again, since its start may be stale. */
export class Scans {
  readonly #waiting = new Map<string, { readonly scan: Scan; after: string }>();

  get size(): number {
    return this.#waiting.size;
  }

  add(scan: Scan): void {
    this.#waiting.set(JSON.stringify(scan), { scan, after: '' });
  }

  /** Up to `limit` more uids, from the scans that were added last, which tend to be the narrow ones. */
  async take(snapshot: Snapshot, limit: number): Promise<string[]> {
    const uids: string[] = [];
    for (const [key, walk] of [...this.#waiting].reverse()) {
      const room = limit - uids.length;
      if (room <= 0) break;
      const found = await snapshot.scan(walk.scan, walk.after, room);
      uids.push(...found);
      walk.after = found.at(-1) ?? '';
      if (found.length < room) this.#waiting.delete(key);
    }
    return uids;
  }
}

/** Every object that a rule could match, or that a controller has to decide on without one. */
export function everything(plannings: readonly Planning[], rules: readonly Row<'rules'>[]): Scan[] {
  const kinds = rules.filter(isActive).flatMap((rule) => rule.kinds);
  return [...plannings.flatMap(({ remnants }) => remnants), ...kinds.map(livingOf)];
}

export async function findsAny(snapshot: Snapshot, { table, where }: Scan): Promise<boolean> {
  return (await snapshot.select(table, { where, limit: 1 })).length > 0;
}
