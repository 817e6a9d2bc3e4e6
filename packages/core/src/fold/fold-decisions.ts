import { isRetraction } from '../decide/verdict.ts';
import type { RecordOf } from '../log/record.ts';
import { addressOf } from '../objects/identity.ts';
import { replaceRow, rowOf, type Tables, WHOLE } from '../tables/view.ts';
import { refreshDeletion } from './refresh-deletion.ts';

export function foldRule(
  tables: Tables,
  { entry: { type: _, ...rule }, position, at }: RecordOf<'rule'>,
): void {
  replaceRow(tables, 'rules', WHOLE, ({ name }) => name === rule.name, { ...rule, version: position, at });
}

export function foldRuleRemoval(tables: Tables, { entry }: RecordOf<'rule-removed'>): void {
  replaceRow(tables, 'rules', WHOLE, ({ name }) => name === entry.name);
}

export function foldDecision(tables: Tables, record: RecordOf<'decision'>): void {
  const { type: _, decider: _decider, executor: _executor, time: _time, target, ...verdict } = record.entry;
  const { uid, resourceVersion } = target;
  const object = rowOf(tables, 'objects', uid);
  const standing = tables.rows('verdicts', uid).find(({ rule }) => rule === verdict.rule);
  // The planner works behind the head, so its decision can land after it was overtaken.
  if (!object || object.goneAt || object.terminating || verdict.basis < (standing?.basis ?? 0)) return;

  const trigger = verdict.link?.trigger;
  const row = {
    ...verdict,
    uid,
    resourceVersion,
    decision: record.position,
    at: record.at,
    triggerKind: trigger?.kind ?? null,
    triggerAddress: trigger ? addressOf(trigger) : null,
    triggerUid: trigger?.uid ?? null,
  };
  replaceRow(tables, 'verdicts', uid, (each) => each === standing, isRetraction(verdict) ? undefined : row);
  trackDownstream(tables, record);
  refreshDeletion(tables, uid, record);
}

function trackDownstream(tables: Tables, { entry: { target, rule, link }, at }: RecordOf<'decision'>): void {
  const { uid } = target;
  const known = tables.rows('downstreams', uid).find((row) => row.rule === rule);
  const isKnown = (row: unknown): boolean => row === known;
  if (link) {
    replaceRow(tables, 'downstreams', uid, isKnown, {
      uid,
      rule,
      triggerUid: link.trigger.uid ?? rowOf(tables, 'names', addressOf(link.trigger))?.uid ?? null,
      triggerKind: link.trigger.kind,
      triggerNamespace: link.trigger.namespace,
      triggerName: link.trigger.name,
      closedAs: null,
      closedAt: null,
    });
  } else if (known && known.closedAs === null) {
    replaceRow(tables, 'downstreams', uid, isKnown, { ...known, closedAs: 'unlinked', closedAt: at });
  }
}
