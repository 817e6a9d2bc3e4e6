import { DEFAULT_PROTECTION, type RecordOf } from '@sexton/model';
import {
  coveragesOf,
  epochOf,
  kindNamed,
  putRow,
  rowOf,
  type Tables,
  updateRow,
  WHOLE,
} from '../tables/view.ts';
import { closeGap } from './fold-gaps.ts';
import { withdrawCurrentView } from './fold-leaders.ts';

export function foldPin(tables: Tables, { entry, at }: RecordOf<'cluster-pinned'>): void {
  const { type: _, ...pin } = entry;
  const first = {
    epoch: 1,
    epochAt: at,
    gapEndedAt: null,
    gapEndedPosition: null,
    redactedFields: [],
    namespaces: [],
    watch: null,
    ignore: [],
    sealTo: [],
    protection: DEFAULT_PROTECTION,
    discoveryFailures: [],
    serverVersion: null,
    discoveryPosition: null,
    ruleFileErrors: [],
  };
  tables.set('cluster', WHOLE, [{ ...(rowOf(tables, 'cluster', WHOLE) ?? first), ...pin }]);
}

/** Every row carries its epoch, so this one change voids them all as evidence. */
export function foldEpoch(tables: Tables, record: RecordOf<'epoch-started'>): void {
  updateRow(tables, 'cluster', WHOLE, { epoch: epochOf(tables) + 1, epochAt: record.at });
  closeGap(tables, record, { code: 'restored', kind: null, since: record.at });
}

/** The row stays, so that the kind's history can still be asked about by any of its names. */
export function foldKindRemoval(tables: Tables, { entry }: RecordOf<'kind-removed'>): void {
  const known = kindNamed(tables, entry.kind);
  if (known) putRow(tables, 'kinds', { ...known, served: false });
}

export function foldCoverage(tables: Tables, record: RecordOf<'coverage'>): void {
  const { entry, position, at } = record;
  const { kind, namespace, state, failure, missingVerbs, resumed } = entry;
  const known = coveragesOf(tables, kind).find((row) => row.namespace === namespace);
  const lastLive = state === 'unwatched' ? null : (known?.livePosition ?? null);
  // A kind that is removed is known to be empty.
  const isComplete = state === 'live' || state === 'removed';
  const lost = known?.lost ?? null;
  if (lost && isComplete) closeGap(tables, record, { code: lost.as, kind, since: lost.at });
  // A watch that resumes is sent all that it missed. A list shows only how things ended.
  const hasMissed = lost !== null || !known?.unbrokenSince || (known.state === 'syncing' && !resumed);
  if (state === 'live' && known?.state !== 'live') withdrawCurrentView(tables);
  putRow(tables, 'coverage', {
    kind,
    namespace,
    state,
    failure: failure?.reason ?? null,
    message: failure?.message ?? null,
    missingVerbs,
    resumed,
    epoch: epochOf(tables),
    position,
    since: known?.state === state ? known.since : at,
    viewPosition:
      known && (known.state === 'unwatched') === (state === 'unwatched') ? known.viewPosition : position,
    livePosition: isComplete ? position : lastLive,
    unbrokenSince: isComplete && hasMissed ? at : (known?.unbrokenSince ?? null),
    lost: isComplete ? null : state === 'syncing' ? lost : { at: lost?.at ?? at, as: state },
  });
}
