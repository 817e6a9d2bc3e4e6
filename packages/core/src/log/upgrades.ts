/** What older releases stored is turned into today's as it is read. The stored bytes, and so their hashes, never change. */

type Fields = Readonly<Record<string, unknown>>;
type Upgrade = (fields: Fields) => Fields;
/** For each older version, how each type of record or table that has changed becomes the next version's. */
type Upgrades = Readonly<Record<number, Readonly<Record<string, Upgrade>>>>;

function adding(defaults: Fields): Upgrade {
  return (fields) => ({ ...fields, ...defaults });
}

const ENTRIES: Upgrades = {
  1: {
    attempt: adding({ decider: 1 }),
    'write-attempt': adding({ decider: 1 }),
    'teardown-wave': adding({ decider: 1 }),
  },
};

/** The rows in a pruning's snapshot, which cannot be folded again as their records are gone. */
const ROWS: Upgrades = {
  1: {},
};

export function upgradeEntry(version: number, type: string, fields: Fields): Fields {
  return upgrade(ENTRIES, version, type, fields);
}

export function upgradeRow(version: number, table: string, fields: Fields): Fields {
  return upgrade(ROWS, version, table, fields);
}

function upgrade(upgrades: Upgrades, version: number, name: string, fields: Fields): Fields {
  const changed = upgrades[version];
  if (!changed) return fields;
  const step = Object.hasOwn(changed, name) ? changed[name] : undefined;
  return upgrade(upgrades, version + 1, name, step ? step(fields) : fields);
}
