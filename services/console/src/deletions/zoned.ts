const CLOCK = /^\d\d?:\d\d(:\d\d(\.\d+)?)?$/;
const DAY = /^\d{4}-\d\d-\d\d$/;

/**
 * The API takes a time with no zone for UTC, and the page shows local time first. So a typed day, time of today,
 * or both, gets the browser's zone, which also makes the URL mean the same to whoever is sent it. Other text stays.
 */
export function zoned(text: string, now: Date): string {
  const today = new Date(+now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const [day = '', clock = '00:00', ...more] = CLOCK.test(text) ? [today, text] : text.split(/[ T]+/);
  if (!DAY.test(day) || !CLOCK.test(clock) || more.length > 0) return text;
  const time = new Date(`${day}T${clock.replace(/^\d:/, '0$&')}`);
  // A Date takes 31 February for a day in March.
  return time.getDate() === Number(day.slice(-2)) ? time.toISOString() : text;
}
