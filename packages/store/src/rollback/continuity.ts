import type { Continuity } from '@sexton/engine';
import type { Database } from '../postgres/database.ts';
import { inTransaction } from '../postgres/statement.ts';
import type { Inspection, RollbackDetector } from './rollback-detector.ts';

/** Inspections outside an append. They take no lock, so what they find is left for an append to record. */
export function continuityOf(
  db: Database,
  detector: RollbackDetector,
  appendNothing: () => Promise<void>,
): Continuity {
  const inspect = (): Promise<Inspection | null> => {
    const { query, inspect } = detector.probe();
    // Each query must see what the witness saw before it, whatever the database's default.
    return inTransaction(db, `begin isolation level read committed; ${query}`, (db, [row]) =>
      inspect(db, row),
    );
  };
  const inspectAndAccept = async (): Promise<Inspection | null> => {
    const found = await inspect();
    if (found && !found.isNews) detector.accept(found, found.head);
    return found;
  };
  return {
    useWitness: (witness) => detector.useWitness(witness),
    findRollback: async () => (await inspect())?.rollback ?? null,
    async check() {
      let found = await inspectAndAccept();
      if (found?.isNews) found = await appendNothing().then(inspectAndAccept);
      await detector.consultWitness();
      return found?.rolledBackAt ?? null;
    },
  };
}
