import type { Appender, Discovery } from '@sexton/engine';
import { differingFields, type Kind, sortedBy } from '@sexton/model';
import { coveragesOf, kindNamed, rowOf, WHOLE } from '@sexton/state';
import { type FileRules, resolveConfigKinds, type WatcherConfig } from './config.ts';
import { markSyncing, setCoverage } from './coverage.ts';
import { recordDiscovery } from './discover-kinds.ts';
import { type Scope, wantedScopes } from './scopes.ts';
import { syncRules } from './sync-rules.ts';

/**
 * Updates the log's settings, kinds, rules and coverage in one commit, and returns the scopes to watch. A scope that
 * has no reflector yet is marked as syncing.
 */
export function reconcile(
  log: Appender,
  given: WatcherConfig,
  files: { readonly now: FileRules; readonly before: FileRules | undefined },
  discovery: Discovery | undefined,
  owed: readonly Kind[],
  hasReflector: (scope: Scope) => boolean,
): Scope[] {
  // The settings are committed with the kinds, so that they cover a new kind before its objects are read.
  const config = resolveConfigKinds(given, [...log.view.rows('kinds', WHOLE), ...(discovery?.kinds ?? [])]);
  recordSettings(log, config);
  if (discovery) recordDiscovery(log, discovery);
  syncRules(log, files.now, files.before);

  const wanted = wantedScopes(log.view, config, owed);
  const keyOf = (kind: string, namespace: string): string => `${kind}/${namespace}`;
  const wantedKeys = new Set(wanted.map(({ info, namespace }) => keyOf(info.kind, namespace)));
  for (const { kind } of sortedBy(log.view.rows('kinds', WHOLE), (info) => info.kind)) {
    for (const { namespace } of coveragesOf(log.view, kind)) {
      if (!wantedKeys.has(keyOf(kind, namespace))) setCoverage(log, kind, namespace, { state: 'unwatched' });
    }
  }
  return wanted.filter((scope) => {
    const { info, namespace } = scope;
    const isServed = kindNamed(log.view, info.kind)?.served;
    if (!isServed) setCoverage(log, info.kind, namespace, { state: 'removed' });
    else if (!hasReflector(scope)) markSyncing(log, info.kind, namespace);
    return isServed;
  });
}

function recordSettings(log: Appender, config: WatcherConfig): void {
  const settings = {
    redactedFields: [...config.redactedFields],
    namespaces: [...config.namespaces],
    watch: config.watch && [...config.watch],
    ignore: [...config.ignore],
    sealTo: [...(config.sealTo ?? [])],
    protection: config.protection,
  };
  const recorded = rowOf(log.view, 'cluster', WHOLE);
  if (!recorded || differingFields(settings, recorded).length > 0) log.add({ type: 'settings', ...settings });
}
