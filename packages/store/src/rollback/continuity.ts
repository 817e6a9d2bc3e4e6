import type { Continuity } from '@sexton/engine';
import type { Database } from '../postgres/database.ts';
import { inTransaction } from '../postgres/statement.ts';
import type { CheckResult, RollbackDetector } from './rollback-detector.ts';

/** Checks for a rollback outside an append. These checks take no lock, so it is left to an append to record what they find. */
export function continuityOf(
  db: Database,
  detector: RollbackDetector,
  appendNothing: () => Promise<void>,
): Continuity {
  const runCheck = (): Promise<CheckResult | null> => {
    const { query, evaluate } = detector.beginCheck();
    // Each query must see every commit that the witness has reported, whatever the default isolation level.
    return inTransaction(db, `begin isolation level read committed; ${query}`, (db, [row]) =>
      evaluate(db, row),
    );
  };
  const checkAndAccept = async (): Promise<CheckResult | null> => {
    const found = await runCheck();
    if (found && !found.mustBeRecorded) detector.accept(found, found.head);
    return found;
  };
  return {
    useWitness: (witness) => detector.useWitness(witness),
    findRollback: async () => (await runCheck())?.rollback ?? null,
    async check() {
      let found = await checkAndAccept();
      if (found?.mustBeRecorded) found = await appendNothing().then(checkAndAccept);
      await detector.consultWitness();
      return found?.rolledBackAt ?? null;
    },
  };
}
