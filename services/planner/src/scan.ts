import type { Snapshot } from '@sexton/engine';
import { isActive, type Row, type Where } from '@sexton/state';

/** A set of objects that is too large to hold, and is walked in order of uid across snapshots. */
export type Scan =
  | { readonly table: 'objects'; readonly where: Where<'objects'> }
  | { readonly table: 'verdicts'; readonly where: Where<'verdicts'> }
  | { readonly table: 'writes'; readonly where: Where<'writes'> }
  | { readonly table: 'generated'; readonly where: Where<'generated'> };

export function livingOf(kind: string): Scan {
  return { table: 'objects', where: { kind, goneAt: null } };
}

export function withVerdict(where: Where<'verdicts'>): Scan {
  return { table: 'verdicts', where };
}

/** Triggers, by the decisions in their slots. */
export function withWrite(where: Where<'writes'>): Scan {
  return { table: 'writes', where };
}

export function generatedBy(where: Where<'generated'>): Scan {
  return { table: 'generated', where: { ...where, closedAs: null } };
}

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
      const { table, where } = walk.scan;
      const rows = await snapshot.select(table, {
        where: { ...where, uid: { above: walk.after } },
        orderBy: 'uid',
        limit: room,
      });
      uids.push(...rows.map(({ uid }) => uid));
      walk.after = rows.at(-1)?.uid ?? '';
      if (rows.length < room) this.#waiting.delete(key);
    }
    return uids;
  }
}

/** The verdicts that the guards have a say in. */
export function underWay(where: Where<'verdicts'> = {}): Scan & { readonly table: 'verdicts' } {
  return { table: 'verdicts', where: { ...where, action: { in: ['wait', 'hold', 'dry-run', 'delete'] } } };
}

/** Every object that has a verdict, or that a rule could match. */
export function everything(rules: readonly Row<'rules'>[]): Scan[] {
  const kinds = rules.filter(isActive).flatMap((rule) => rule.kinds);
  return [withVerdict({}), withWrite({}), generatedBy({}), ...kinds.map((kind) => livingOf(kind))];
}
