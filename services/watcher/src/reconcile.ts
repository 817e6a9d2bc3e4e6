import type { Appender, Discovery } from '@sexton/engine';
import { type Kind, sameJson } from '@sexton/model';
import { kindNamed, rowOf, WHOLE } from '@sexton/state';
import { configFor, type FileRules, type WatcherConfig } from './config.ts';
import { markSyncing, setCoverage } from './coverage.ts';
import { recordDiscovery } from './discover-kinds.ts';
import { type Scope, wantedScopes } from './scopes.ts';
import { syncRules } from './sync-rules.ts';

/**
 * Brings the log's settings, kinds, rules and coverage into line with this process, in one commit,
 * and returns the scopes to feed. Any that has no feed yet is marked as not current.
 */
export function reconcile(
  log: Appender,
  given: WatcherConfig,
  files: { readonly now: FileRules; readonly before: FileRules | undefined },
  discovery: Discovery | undefined,
  owed: readonly Kind[],
  isFed: (scope: Scope) => boolean,
): Scope[] {
  // In one commit with the kinds, so that no object of a new kind is read before the settings cover it.
  const config = configFor(given, [...log.view.rows('kinds', WHOLE), ...(discovery?.kinds ?? [])]);
  recordSettings(log, config);
  if (discovery) recordDiscovery(log, discovery);
  syncRules(log, files.now, files.before);

  const wanted = wantedScopes(log.view, config, owed);
  const keyOf = (kind: string, namespace: string): string => `${kind}/${namespace}`;
  const wantedKeys = new Set(wanted.map(({ info, namespace }) => keyOf(info.kind, namespace)));
  for (const { kind } of log.view.rows('kinds', WHOLE).toSorted((a, b) => (a.kind < b.kind ? -1 : 1))) {
    for (const { namespace } of log.view.rows('coverage', kind)) {
      if (!wantedKeys.has(keyOf(kind, namespace))) setCoverage(log, kind, namespace, { state: 'unwatched' });
    }
  }
  return wanted.filter((scope) => {
    const { info, namespace } = scope;
    const isServed = kindNamed(log.view, info.kind)?.served;
    if (!isServed) setCoverage(log, info.kind, namespace, { state: 'removed' });
    else if (!isFed(scope)) markSyncing(log, info.kind, namespace);
    return isServed;
  });
}

function recordSettings(log: Appender, config: WatcherConfig): void {
  const settings = {
    redactedFields: [...config.redactedFields],
    namespaces: [...config.namespaces],
    watch: config.watch && [...config.watch],
    ignore: [...config.ignore],
    protection: config.protection,
  };
  const { redactedFields, namespaces, watch, ignore, protection } = rowOf(log.view, 'cluster', WHOLE) ?? {};
  if (!sameJson(settings, { redactedFields, namespaces, watch, ignore, protection }))
    log.add({ type: 'settings', ...settings });
}
