import type { ControllerCode, Discovery, Logger } from '@sexton/engine';
import { podNamespace } from '@sexton/kube';
import { loadControllers } from '@sexton/loader';
import {
  type FileFinding,
  type FileRule,
  formatFinding,
  type KindInfo,
  Problem,
  type Protection,
  parseDuration,
  parseRedactedField,
  type RedactedField,
  resolveRuleKinds,
  type Selection,
  splitKind,
  uniqueBy,
} from '@sexton/model';
import type { NotifySettings } from '@sexton/planner';
import { parseChoices } from '@sexton/queries';
import { checkRecipients } from '@sexton/sealing';
import { isPostgresUrl } from '@sexton/store';
import type { WatcherConfig } from '@sexton/watcher';
import { ROLES, type Role, type RunFlags } from '../flags.ts';
import { reloadingCaFile } from '../input/read-flag-file.ts';
import { RuleReloader } from '../input/rule-reloader.ts';
import { lenientKindFinder } from './kinds-in-flags.ts';
import { type ListenSettings, readListenSettings } from './listen-settings.ts';
import { readNotifySettings } from './notify-settings.ts';
import { readProtection, resolveProtection } from './protection-flags.ts';
import { readSelection, resolveSelection } from './selection-flags.ts';

const WATCH_TIMEOUT_MS = { min: 2000, max: 240_000 };

/** The flags of `run`, checked as far as is possible before anything is connected to. */
export interface RunSettings {
  readonly roles: readonly Role[];
  readonly listen: ListenSettings | null;
  readonly rules: readonly FileRule[];
  readonly code: readonly ControllerCode[];
  readonly notify: NotifySettings;
  readonly writesEvents: boolean;
  readonly ruleFiles: RuleReloader;
  /** In these three, the kinds are still as the user typed them. */
  readonly protection: Protection;
  readonly selection: Selection;
  readonly redact: readonly RedactedField[];
  readonly sealTo: readonly string[];
  readonly watchTimeoutMs: number;
  readonly retainMs: number | null;
  readonly redisCa: (() => string) | undefined;
}

export async function readSettings(
  flags: RunFlags,
  controllers: readonly (string | object)[] = [],
): Promise<RunSettings> {
  const roles = readRoles(flags);
  const code = await loadControllers(controllers);
  const ruleFiles = new RuleReloader(code);
  const { rules, errors } = await ruleFiles.load(flags.rules ?? []);
  requireValidRules(errors);
  const watchTimeoutMs = parseDuration(flags.watchTimeout) ?? 0;
  if (watchTimeoutMs < WATCH_TIMEOUT_MS.min || watchTimeoutMs > WATCH_TIMEOUT_MS.max) {
    throw new Problem('input', '--watch-timeout takes a duration from 2s to 4m.');
  }
  const retainMs = flags.retain === undefined ? null : (parseDuration(flags.retain) ?? 0);
  if (retainMs === 0) throw new Problem('input', '--retain takes a duration with a unit, such as 30d.');
  return {
    roles,
    retainMs,
    redisCa: flags.redisCa ? reloadingCaFile('--redis-ca', flags.redisCa) : undefined,
    listen: readListenSettings(flags, roles.includes('api')),
    rules,
    code,
    notify: readNotifySettings(flags),
    writesEvents: flags.events ?? false,
    ruleFiles,
    protection: readProtection(flags, flags.ownNamespace ?? podNamespace(process.env)),
    selection: readSelection(flags),
    redact: (flags.redact ?? []).map(parseRedactedField),
    sealTo: await checkRecipients(flags.sealTo),
    watchTimeoutMs,
  };
}

/** Resolves every kind that the settings name. A rule may wait for a group whose discovery is failing. */
export function toWatcherConfig(
  settings: RunSettings,
  { kinds, failures }: Discovery,
  remembered: readonly KindInfo[],
  logger: Logger,
): WatcherConfig {
  const { rules, ruleFiles, protection, selection, redact, sealTo, watchTimeoutMs } = settings;
  // A kind whose CRD has been removed since the last run must not keep Sexton from starting.
  const catalog = uniqueBy([...remembered, ...kinds], ({ kind }) => kind);
  const unsureGroups = failures.map(({ group }) => group);
  requireValidRules(
    rules.flatMap(({ spec, locate }) =>
      resolveRuleKinds(spec, catalog)
        .errors.filter(({ spelling }) => !unsureGroups.includes(splitKind(spelling).group))
        .map(({ path, message }) => locate(path, message)),
    ),
  );
  const find = lenientKindFinder(kinds, remembered, (flag, kind) =>
    logger.warn(
      { flag, kind },
      'The cluster has no such kind. Check its spelling. The flag applies as soon as it comes.',
    ),
  );
  return {
    ...resolveSelection(selection, find),
    fileRules: () => ruleFiles.current,
    protection: resolveProtection(protection, find),
    watchTimeoutMs,
    sealTo,
    writesEvents: settings.writesEvents,
    redactedFields: redact.map(({ kind, path }) => ({ kind: find('--redact', kind), path })),
  };
}

function readRoles({ roles: names = [...ROLES], store = '', redis }: RunFlags): Role[] {
  const chosen = parseChoices('role', names.join(), ROLES);
  const roles = ROLES.filter((role) => chosen.includes(role));
  if (roles.includes('planner') !== roles.includes('worker') && isPostgresUrl(store) && redis === undefined) {
    throw new Problem(
      'input',
      'A planner and a worker in separate processes need --redis, to pass jobs between them.',
    );
  }
  return roles;
}

export function requireValidRules(errors: readonly FileFinding[]): void {
  if (errors.length > 0)
    throw new Problem('input', ['The rules are not valid.', ...errors.map(formatFinding)].join('\n'));
}
