import type { Logger } from '@sexton/engine';
import { destination, pino, stdTimeFunctions } from 'pino';
import { printable } from './printable.ts';

const QUIET_MS = 60_000;
const MAX_KINDS = 5;

/** Logs to standard error: JSON lines, or plain ones for a person at a terminal. */
export function createLogger(level: string, plain: boolean): Logger {
  const sink = plain
    ? { write: (line: string) => process.stderr.write(toPlain(line)) }
    : destination({ fd: 2, sync: true });
  const logger = pino(
    {
      level,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    sink,
  );
  return rateLimited(logger, () => performance.now());
}

/**
 * A repeated warning is logged once a minute, with a count of the repeats. A message that comes for every kind at
 * once, as when the API server restarts, is logged only for the first few kinds.
 */
export function rateLimited(logger: Logger, nowMs: () => number): Logger {
  const recent = new Map<string, { untilMs: number; repeats: number; kinds: Set<unknown> }>();
  const limited = (level: 'info' | 'warn', fields: object, message: string): void => {
    const { kind, rule, reason } = fields as Record<string, unknown>;
    const key = JSON.stringify([message, rule, reason]);
    const last = recent.get(key);
    if (!last || nowMs() >= last.untilMs) {
      recent.set(key, { untilMs: nowMs() + QUIET_MS, repeats: 0, kinds: new Set([kind]) });
      logger[level](last?.repeats ? { ...fields, repeats: last.repeats } : fields, message);
    } else if (last.kinds.has(kind) || last.kinds.size >= MAX_KINDS) {
      last.repeats += 1;
    } else {
      last.kinds.add(kind);
      logger[level](fields, message);
    }
  };
  return {
    debug: (fields, message) => logger.debug(fields, message),
    info: (fields, message) =>
      'kind' in fields ? limited('info', fields, message) : logger.info(fields, message),
    warn: (fields, message) => limited('warn', fields, message),
  };
}

function toPlain(line: string): string {
  const { time, level, msg, ...fields } = JSON.parse(line) as Record<string, unknown>;
  const details = Object.entries(fields).map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
  return `${printable(`${String(time).slice(11, 19)} ${String(level).padEnd(4)} ${msg}${details.join('')}`)}\n`;
}
