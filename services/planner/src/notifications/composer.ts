import type { Snapshot } from '@sexton/engine';
import { type EntryOf, elapsedMs, type Instant, type ReceiverName } from '@sexton/model';
import type { Row } from '@sexton/state';
import type { Standing, Subject } from './topic.ts';

/** A topic is told once it has not grown for the first of these, or has been growing for the second. */
const STILL_FOR_MS = 5000;
const TOLD_WITHIN_MS = 300_000;
/** One that is still open and has grown is told again, but no sooner than this. */
const REMINDER_AFTER_MS = 900_000;

/** Compares how things stand with what has been told, and gives the notifications that are due. */
export class Composer {
  readonly #subjects: readonly Subject[];
  readonly #receivers: ReceiverName[];
  /** Since when each topic has had news. */
  #waiting = new Map<string, Instant>();

  constructor(subjects: readonly Subject[], receivers: readonly ReceiverName[]) {
    this.#subjects = subjects;
    this.#receivers = [...receivers];
  }

  get isWaiting(): boolean {
    return this.#waiting.size > 0;
  }

  async due(snapshot: Snapshot, now: Instant): Promise<EntryOf<'notification'>[]> {
    const told = new Map((await snapshot.select('topics')).map((row) => [row.topic, row]));
    const [planner] = await snapshot.select('leaders', { where: { role: 'planner' } });
    const [waiting, due] = [new Map<string, Instant>(), [] as EntryOf<'notification'>[]];
    const envelope = { type: 'notification', receivers: this.#receivers } as const;
    for (const { name, ended, isInDoubt, find } of this.#subjects) {
      // What was deleted before anyone asked to be told is not news.
      if (name === 'deleted' && !told.has(name)) {
        due.push({
          ...envelope,
          topic: name,
          isOpen: false,
          upTo: snapshot.head.position,
          horizon: null,
          message: null,
        });
        continue;
      }
      const standings = await find(snapshot, now, told.get(name));
      for (const { grewAt, isDue, ...standing } of standings.filter((each) =>
        isNews(each, told.get(each.topic), now),
      )) {
        const since = this.#waiting.get(standing.topic) ?? now;
        const isStill = elapsedMs(grewAt, now) >= STILL_FOR_MS && !planner?.backlogged;
        if (isDue && (isStill || name === 'paused' || elapsedMs(since, now) >= TOLD_WITHIN_MS))
          due.push({ ...envelope, ...standing, isOpen: ended !== undefined });
        else waiting.set(standing.topic, since);
      }
      // A new version of a rule holds its objects again a moment after it has let them go.
      if (!ended || planner?.backlogged) continue;
      for (const { topic, isOpen, upTo, horizon } of told.values()) {
        const [subject, rule = null] = topic.split('/');
        if (subject !== name || !isOpen || standings.some((each) => each.topic === topic)) continue;
        if (await isInDoubt?.(snapshot, rule ?? '')) continue;
        const message = {
          type: `${name}.ended`,
          summary: ended(rule ?? ''),
          rule,
          count: 0,
          objects: [],
          next: null,
        };
        due.push({ ...envelope, topic, isOpen: false, upTo, horizon, message });
      }
    }
    this.#waiting = waiting;
    return due;
  }
}

function isNews({ upTo, horizon }: Standing, told: Row<'topics'> | undefined, now: Instant): boolean {
  if (!told?.isOpen) return true;
  const hasGrown = upTo > told.upTo || (horizon ?? '') > (told.horizon ?? '');
  return hasGrown && elapsedMs(told.at, now) >= REMINDER_AFTER_MS;
}
