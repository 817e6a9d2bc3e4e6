const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const DAY_MS = 86_400_000;

const DAY =
  /(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)|(?<date>\d\d?) (?<name>[a-z]{3,9})(?: (?<era>\d{4}))?/;
const CLOCK = /(?<hour>\d\d?):(?<minute>[0-5]\d)(?::(?<second>[0-5]\d)(?:\.(?<fraction>\d{1,3}))?)?/;
/** A page prints the same time again in UTC, after the local one. */
const AGAIN_IN_UTC = / \(?(?:\d\d? [a-z]+ (?:\d{4} )?)?\d\d:[\d:.]+ utc\)?/;
const TIME = new RegExp(
  `^(?:${DAY.source})?[ t,]*(?:${CLOCK.source}(?:${AGAIN_IN_UTC.source})?)?(?<utc> ?(?:utc|z))?$`,
);

type Day = readonly [year: number, month: number, day: number];

export interface TimeContext {
  /** Sexton's own, which in an exported file is the time of the export. */
  readonly now: string;
  /** Whether a day, a minute or a second stands for its last instant, and not its first. */
  readonly isEnd?: boolean;
  /** The start of the range that this ends, as the API takes it. */
  readonly from?: string | undefined;
}

/**
 * Reads a time as a page prints it, or any part of one, and gives it as the API takes it. With no zone it is local,
 * and the result means the same to whoever is sent the URL. Other text, such as a duration, stays as it is.
 */
export function readTypedTime(text: string, { now, isEnd = false, from = '' }: TimeContext): string {
  const parts = TIME.exec(text.trim().replace(/\s+/g, ' ').toLowerCase())?.groups;
  if (!parts || !(parts.day ?? parts.date ?? parts.hour) || Number(parts.hour) > 23) return text;
  const { hour = 0, minute = 0, second = 0, fraction = '', utc } = parts;
  const clock = [+hour, +minute, +second, +fraction.padEnd(3, '0')] as const;
  const msOn = (day: Day): number => (utc ? Date.UTC(...day, ...clock) : +new Date(...day, ...clock));
  const dayOf = (ms: number, later = 0): Day => {
    const date = new Date(utc ? ms : ms - new Date(ms).getTimezoneOffset() * 60_000);
    return [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate() + later];
  };
  const unitMs = fraction ? 1 : parts.second ? 1000 : 60_000;
  const edgeOf = (day: Day): number =>
    !isEnd ? msOn(day) : (parts.hour ? msOn(day) + unitMs : msOn([day[0], day[1], day[2] + 1])) - 1;
  const [nowMs, fromMs] = [Date.parse(now), /^\d{4}-/.test(from) ? Date.parse(from) : Number.NaN];

  let day: Day;
  if (parts.day ?? parts.date) {
    const month = parts.name ? MONTHS.indexOf(parts.name.slice(0, 3)) : Number(parts.month) - 1;
    const inYear = (year: number): Day => [year, month, Number(parts.day ?? parts.date)];
    const [given, [thisYear]] = [parts.year ?? parts.era, dayOf(nowMs)];
    // With no year, it is the last such day, or one that is about to come.
    const year = [thisYear + 1, thisYear].find((each) => msOn(inYear(each)) < nowMs + 31 * DAY_MS);
    day = inYear(Number(given ?? year ?? thisYear - 1));
    // A Date takes 31 February for a day in March.
    if (String(dayOf(msOn(day))) !== String(day)) return text;
  } else if (!Number.isNaN(fromMs)) day = dayOf(fromMs, edgeOf(dayOf(fromMs)) < fromMs ? 1 : 0);
  else day = dayOf(nowMs, !isEnd && msOn(dayOf(nowMs)) > nowMs ? -1 : 0);
  return new Date(edgeOf(day)).toISOString();
}
