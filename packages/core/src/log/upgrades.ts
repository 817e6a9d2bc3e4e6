/** What older releases stored is turned into today's as it is read. The stored bytes, and so their hashes, never change. */

type Fields = Readonly<Record<string, unknown>>;
type Upgrade = (fields: Fields) => Fields;
/** For each older version, how each type of record or table that has changed becomes the next version's. */
type Upgrades = Readonly<Record<number, Readonly<Record<string, Upgrade>>>>;

function adding(defaults: Fields): Upgrade {
  return (fields) => ({ ...fields, ...defaults });
}

function upgradeTeardown(fields: Fields): Fields {
  const { survey, plan } = fields as { survey?: Fields; plan?: Fields };
  const wanted = Array.isArray(survey?.wanted)
    ? survey.wanted.map(adding({ needs: [], belongsTo: [] }))
    : null;
  return {
    ...fields,
    survey: { ...survey, wanted, installations: [], finalizations: [], mayStrand: false },
    plan: { ...plan, leftWithFinalizers: [] },
  };
}

const ENTRIES: Upgrades = {
  1: {
    heartbeat: adding({ currentAt: null, laggard: null, stalled: false }),
    attempt: adding({ decider: 1 }),
    'write-attempt': adding({ decider: 1 }),
    teardown: upgradeTeardown,
    'teardown-wave': adding({ decider: 1, deadWebhooks: [] }),
  },
};

/** The rows in a pruning's snapshot, which cannot be folded again as their records are gone. */
const ROWS: Upgrades = {
  1: {
    teardown_steps: adding({ neededBy: [], belongsTo: null }),
    leaders: (row) => ({ ...row, currentAt: null, laggard: null, steadySince: row.heartbeatAt }),
  },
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
