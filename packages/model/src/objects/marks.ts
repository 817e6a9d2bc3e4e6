import { digText, type Json } from '../json/json.ts';
import { DECIDER_VERSION, hasChange } from '../records/decider-version.ts';
import { INSTALLATION_MARKS } from './installation-marks.ts';

/** The annotations by which an object speaks to Sexton. */
export const MARKS = {
  keep: 'sexton.dev/keep',
  ttl: 'sexton.dev/ttl',
  expires: 'sexton.dev/expires',
  triggerKind: 'sexton.dev/trigger-kind',
  triggerNamespace: 'sexton.dev/trigger-namespace',
  triggerName: 'sexton.dev/trigger-name',
  triggerUid: 'sexton.dev/trigger-uid',
  /** Sexton writes these on what it creates. Only the last is ever read, and only until the uid is known. */
  generatedBy: 'sexton.dev/generated-by',
  generatedFor: 'sexton.dev/generated-for',
  creation: 'sexton.dev/creation',
} as const;

export const KYVERNO_MARKS = {
  ttl: 'cleanup.kyverno.io/ttl',
  propagation: 'cleanup.kyverno.io/propagation-policy',
} as const;

/** By key, whether a value keeps the object. Values are trimmed and in lower case. */
type KeepMarks = Readonly<Record<string, (value: string) => boolean>>;

/** Each tool's way of saying "do not delete this". */
const NO_DELETE_MARKS: KeepMarks = {
  // Whoever wrote `keep: "yes"` meant to keep it.
  [MARKS.keep]: (value) => value !== 'false',
  'helm.sh/resource-policy': (value) => value === 'keep',
  'argocd.argoproj.io/sync-options': (value) =>
    value.split(',').some((option) => /^(prune|delete)=(false|confirm)$/.test(option.replace(/\s/g, ''))),
  'kustomize.toolkit.fluxcd.io/prune': (value) => value === 'disabled',
  'kapp.k14s.io/delete-strategy': (value) => value === 'orphan',
};

/** Each tool's way of saying "do nothing to this", under which it does not delete the object either. */
const HANDS_OFF_MARKS: KeepMarks = {
  'kustomize.toolkit.fluxcd.io/reconcile': (value) => value === 'disabled',
  'kustomize.toolkit.fluxcd.io/ssa': (value) => value === 'ignore',
  'kapp.k14s.io/noop': () => true,
  'kapp.k14s.io/exists': () => true,
};

const KEEP_MARKS: KeepMarks = { ...NO_DELETE_MARKS, ...HANDS_OFF_MARKS };

/** The values that an object has under a key. A label in place of an annotation is an easy slip. */
export function markValues(body: Json | undefined, key: string): string[] {
  return ['annotations', 'labels'].flatMap((section) => digText(body, 'metadata', section, key) ?? []);
}

/** The key of the first keep mark that an object carries. */
export function keepMarkOf(body: Json | undefined, decider: number = DECIDER_VERSION): string | null {
  return firstMarkOf(body, hasChange(decider, 'limiting-marks') ? KEEP_MARKS : NO_DELETE_MARKS);
}

/** A manifest with such a mark is never applied, so the live object of its name is someone else's and lacks the mark. */
export function handsOffMarkOf(manifest: Json): string | null {
  return firstMarkOf(manifest, HANDS_OFF_MARKS);
}

function firstMarkOf(body: Json | undefined, marks: KeepMarks): string | null {
  const found = Object.entries(marks).find(([key, keeps]) =>
    markValues(body, key).some((value) => keeps(value.trim().toLowerCase())),
  );
  return found?.[0] ?? null;
}

/** Whether a decision can rest on an annotation, which is then never redacted. */
export function isMark(key: string): boolean {
  return (
    /^(sexton\.dev|janitor|cleanup\.kyverno\.io)\//.test(key) ||
    Object.hasOwn(KEEP_MARKS, key) ||
    Object.values<string>(INSTALLATION_MARKS).includes(key)
  );
}
