/** What older releases stored is turned into today's as it is read. The stored bytes, and so their hashes, never change. */

type Fields = Readonly<Record<string, unknown>>;
type Upgrade = (fields: Fields) => Fields;
/** For each older version, how each type of record or table that has changed becomes the next version's. */
type Upgrades = Readonly<Record<number, Readonly<Record<string, Upgrade>>>>;

function adding(defaults: Fields): Upgrade {
  return (fields) => ({ ...fields, ...defaults });
}

/** Upgrades what is at a path, in which a list stands for each of its items. A damaged record is left for its schema to refuse. */
function within([key, ...rest]: readonly string[], step: Upgrade): Upgrade {
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(visit);
    return typeof value === 'object' && value !== null ? within(rest, step)(value as Fields) : value;
  };
  if (key === undefined) return step;
  return (fields) => (Object.hasOwn(fields, key) ? { ...fields, [key]: visit(fields[key]) } : fields);
}

const NO_IMPLICIT_OWNER = adding({ implicitOwner: null });

function inTurn(...steps: readonly Upgrade[]): Upgrade {
  return (fields) => steps.reduce((upgraded, step) => step(upgraded), fields);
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
    'rule-removed': adding({ doubt: 'unseen' }),
    'write-attempt': adding({ decider: 1 }),
    observed: NO_IMPLICIT_OWNER,
    listed: within(['lists', 'members'], NO_IMPLICIT_OWNER),
    teardown: inTurn(
      upgradeTeardown,
      within(['survey', 'wanted', 'found', 'occupant'], NO_IMPLICIT_OWNER),
      within(['survey', 'surroundings', 'occupants'], NO_IMPLICIT_OWNER),
    ),
    'teardown-wave': inTurn(
      adding({ decider: 1, deadWebhooks: [] }),
      within(['lookAround', 'surroundings', 'occupants'], NO_IMPLICIT_OWNER),
    ),
  },
};

/** The rows in a pruning's snapshot, which cannot be folded again as their records are gone. */
const ROWS: Upgrades = {
  1: {
    objects: adding({ implicitOwner: null, formerImplicitOwners: [] }),
    lists: within(['members'], NO_IMPLICIT_OWNER),
    rules: (rule) => ({ ...rule, removalDoubt: rule.removed ? 'unseen' : null }),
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
