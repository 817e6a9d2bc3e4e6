import type { Note, Planned } from '@sexton/controllers';
import { digText, type JsonObject, joinKind, type OpenedValues } from '@sexton/model';
import type { RestoreItem } from '@sexton/queries';

/** An item of a plan, with its sealed values if the command has opened them. */
export type OpenedItem = RestoreItem & { readonly opened?: OpenedValues | undefined };

/**
 * `restored` is an earlier run's work. What is `unusable` was created, and does not work as
 * far as the API shows. What `exists` under the name is another object, or the one that was never deleted.
 */
export type Outcome = 'created' | 'restored' | 'unusable' | 'exists' | 'failed' | 'left-out';

export interface RestoreResult extends RestoreItem {
  readonly outcome: Outcome;
  readonly createdUid: string | null;
  readonly message: string | null;
}

/** One item on its way back. */
export interface Entry extends Planned {
  readonly item: OpenedItem;
  /** Undefined until its wave has come. */
  outcome?: Outcome;
  message?: string;
  /** The object that stands for it now, as it was last read or written. It is not redacted. */
  live?: JsonObject;
  warnings: Note[];
}

export function toEntry(item: OpenedItem): Entry {
  const { uid, namespace, name, followUp, warnings, opened, sealed } = item;
  const manifest = ((opened && sealed?.manifest) ?? item.manifest ?? {}) as JsonObject;
  return { item, uid, kind: joinKind(item.kind, item.group), namespace, name, manifest, followUp, warnings };
}

export function end(entry: Entry, outcome: Outcome, message?: string): void {
  Object.assign(entry, { outcome, message });
}

export function isBack({ outcome }: Entry): boolean {
  return outcome === 'created' || outcome === 'restored';
}

export function toResult({
  item: { opened: _, ...item },
  outcome = 'failed',
  message,
  live,
  warnings,
}: Entry): RestoreResult {
  return { ...item, warnings, outcome, createdUid: uidOf(live) ?? null, message: message ?? null };
}

export function uidOf(object: JsonObject | undefined): string | undefined {
  return digText(object, 'metadata', 'uid');
}
