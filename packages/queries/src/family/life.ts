import {
  describeObject,
  type EntryOf,
  EXTERNAL_RESOURCE,
  isRecordOf,
  type LogRecord,
  NAMESPACE,
  sameJson,
} from '@sexton/model';
import { listed } from '../caveats.ts';
import type { LateRecords } from '../why/between.ts';
import { FOREGROUND, type Moment, momentOfVersion } from '../why/departure.ts';
import { labelOf, narrate } from '../why/narrate.ts';
import type { FamilyEdge, Frame } from './report.ts';

type Version = EntryOf<'observed'>;

export interface TimedFrame {
  readonly frame: Frame;
  /** Null for what did not happen in the cluster, such as a decision. */
  readonly moment: Moment | null;
  /** Whether it is the first sight of the object. */
  readonly isFirst: boolean;
}

export interface Life {
  readonly frames: readonly TimedFrame[];
  readonly edges: readonly FamilyEdge[];
  /** The first sign of its deletion, and its end. They are one frame if it went at once. */
  readonly start: TimedFrame | undefined;
  readonly end: TimedFrame | undefined;
  readonly isForeground: boolean;
}

/**
 * One object's records, in order, as frames and as edges to its owners. A version that changes neither is left out.
 * `ends` has the moment of each `gone` record, by its position.
 */
export async function lifeOf(
  uid: string,
  records: readonly LogRecord[],
  ends: ReadonlyMap<number, Moment>,
  late: LateRecords,
): Promise<Life> {
  const [frames, edges] = [[] as TimedFrame[], [] as FamilyEdge[]];
  let last: Version | undefined;
  let [start, end]: (TimedFrame | undefined)[] = [];
  let isForeground = false;
  const add = async (
    { entry, position, at }: LogRecord,
    told: Pick<Frame, 'type' | 'state' | 'summary'>,
    seen?: Moment,
  ): Promise<TimedFrame> => {
    const isInCluster =
      (entry.type === 'gone' || entry.type === 'observed') && entry.kind !== EXTERNAL_RESOURCE;
    const between = seen && isInCluster ? await late.between(entry, seen) : null;
    const moment = seen && isInCluster ? { ...seen, ...between } : null;
    // The first frame tells of the sight itself, and that did happen at the record's time.
    const isFirst = frames.length === 0;
    const bounds = between && !isFirst ? { from: between.from, to: at } : null;
    const timed = { frame: { position, at, uid, ...told, between: bounds, actor: null }, moment, isFirst };
    frames.push(timed);
    return timed;
  };

  for (const [index, record] of records.entries()) {
    const type = labelOf(record.entry);
    if (type === null || type === 'audit') continue;
    if (isRecordOf(record, 'observed')) {
      const { entry, position } = record;
      const owners = new Set(entry.owners.map((owner) => owner.uid));
      for (const edge of edges) if (edge.until === null && !owners.delete(edge.from)) edge.until = position;
      for (const from of owners)
        edges.push({ from, to: uid, link: 'owner', rule: null, since: position, until: null });
      const change = changeOf(end ? undefined : last, entry);
      if (end || !entry.terminating) [start, end, isForeground] = [undefined, undefined, false];
      last = entry;
      if (!change) continue;
      const state = entry.terminating ? 'terminating' : 'alive';
      const summary = `${describeObject(entry)} ${change}`;
      const added = await add(record, { type, state, summary }, momentOfVersion(record));
      if (entry.terminating && !start) [start, isForeground] = [added, entry.finalizers.includes(FOREGROUND)];
    } else if (record.entry.type !== 'gone') {
      await add(record, { type, state: null, summary: narrate(record.entry) });
    } else if (!end) {
      // The event can still come after an absence was inferred, and only it has the version.
      const next = records.slice(index + 1).find((each) => isRecordOf(each, 'gone', 'observed'));
      const seen = ends.get(next?.position ?? 0) ?? ends.get(record.position);
      end = await add(record, { type, state: 'gone', summary: narrate(record.entry) }, seen);
      start ??= end;
    }
  }
  return { frames, edges, start, end, isForeground };
}

function changeOf(
  before: Version | undefined,
  { kind, terminating, finalizers, owners }: Version,
): string | undefined {
  const awaited = finalizers.map((each) => (each === FOREGROUND ? 'its dependents to go first' : each));
  // A Namespace has a finalizer of its own in its spec.
  if (kind === NAMESPACE) awaited.unshift('its contents to go');
  const waits = awaited.length > 0 ? `waits for ${listed(awaited)}` : 'has no finalizer';
  if (!before) return terminating ? `was seen terminating, and ${waits}.` : 'was first seen.';
  if (terminating && !before.terminating) return `turned terminating, and ${waits}.`;
  if (terminating && !sameJson(finalizers, before.finalizers)) return `now ${waits}.`;
  if (sameJson(owners, before.owners) && terminating === before.terminating) return undefined;
  return owners.length === 0 ? 'has no owner any more.' : 'changed its owners.';
}
