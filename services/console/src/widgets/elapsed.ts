import { counted } from './words.ts';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** The time between two instants, in its largest whole unit. */
export function describeElapsed(from: string, to: string): string {
  const seconds = Math.max(0, Date.parse(to) - Date.parse(from)) / 1000;
  const [unit, size] = UNITS.find(([, each]) => seconds >= each) ?? ['second', 1];
  return counted(Math.floor(seconds / size), unit);
}
