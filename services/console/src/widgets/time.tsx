import type { ReactNode } from 'react';

const DAY = { day: 'numeric', month: 'short' } as const;
const CLOCK = { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' } as const;

function formatsIn(timeZone?: string): Record<'day' | 'year' | 'clock' | 'precise', Intl.DateTimeFormat> {
  const format = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat('en-GB', { ...options, timeZone });
  return {
    day: format(DAY),
    year: format({ ...DAY, year: 'numeric' }),
    clock: format(CLOCK),
    precise: format({ ...CLOCK, fractionalSecondDigits: 3 }),
  };
}
export const FORMATS = { local: formatsIn(), utc: formatsIn('UTC') };

export function isLocalUtc(date: Date): boolean {
  return date.getTimezoneOffset() === 0;
}

/** The local time, and UTC unless that is the same. */
export function spell(at: string, precise = false): [local: string, utc?: string] {
  const date = new Date(at);
  const { local, utc } = FORMATS;
  const day = date.getFullYear() === new Date().getFullYear() ? 'day' : 'year';
  const clock = precise ? 'precise' : 'clock';
  const [localDay, utcDay] = [local[day].format(date), utc[day].format(date)];
  const here = `${localDay} ${local[clock].format(date)}`;
  if (isLocalUtc(date)) return [`${here} UTC`];
  return [here, `${utcDay === localDay ? '' : `${utcDay} `}${utc[clock].format(date)} UTC`];
}

interface Props {
  readonly at: string;
  readonly precise?: boolean;
  readonly inline?: boolean;
}

export function Time({ at, precise, inline }: Props): ReactNode {
  const [local, utc] = spell(at, precise);
  return (
    <time dateTime={at} title={at} className={inline ? undefined : 'stacked'}>
      <span>{local}</span>
      {utc && <span className="muted">{inline ? ` (${utc})` : utc}</span>}
    </time>
  );
}

const INSTANT = /\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g;

/** One of the API's sentences, with each time in it spelt as the others on the page are. */
export function withTimesSpelt(sentence: string): string {
  return sentence.replace(INSTANT, (at) => {
    if (Number.isNaN(Date.parse(at))) return at;
    const [local, utc] = spell(at);
    return utc ? `${local} (${utc})` : local;
  });
}

/** A time from a URL, for a box in which it can be edited. A duration stays as it is. */
export function toTypedTime(value: string): string {
  const isInstant = value.match(INSTANT)?.[0] === value && !Number.isNaN(Date.parse(value));
  return isInstant ? spell(value, !/\.(000|999)Z$/.test(value))[0] : value;
}
