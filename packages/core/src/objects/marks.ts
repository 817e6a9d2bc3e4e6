import { digText, type Json } from '../json/json.ts';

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

/** Keeps a trigger until its downstreams are gone. */
export const FINALIZER = 'sexton.dev/cleanup';

/** Each tool's way of saying "keep this". Values are trimmed and in lower case. */
const KEEP_MARKS: Readonly<Record<string, (value: string) => boolean>> = {
  // Whoever wrote `keep: "yes"` meant to keep it.
  [MARKS.keep]: (value) => value !== 'false',
  'helm.sh/resource-policy': (value) => value === 'keep',
  'argocd.argoproj.io/sync-options': (value) =>
    value.split(',').some((option) => /^(prune|delete)=(false|confirm)$/.test(option.replace(/\s/g, ''))),
  'kustomize.toolkit.fluxcd.io/prune': (value) => value === 'disabled',
  'kapp.k14s.io/delete-strategy': (value) => value === 'orphan',
};

/** The values that an object has under a key. A label in place of an annotation is an easy slip. */
export function markValues(body: Json | undefined, key: string): string[] {
  return ['annotations', 'labels'].flatMap((section) => digText(body, 'metadata', section, key) ?? []);
}

/** The key of the first keep mark that an object carries. */
export function keepMarkOf(body: Json | undefined): string | null {
  const found = Object.entries(KEEP_MARKS).find(([key, keeps]) =>
    markValues(body, key).some((value) => keeps(value.trim().toLowerCase())),
  );
  return found?.[0] ?? null;
}

/** Whether a decision can rest on an annotation, which is then never redacted. */
export function isMark(key: string): boolean {
  return key.startsWith('sexton.dev/') || key.startsWith('janitor/') || Object.hasOwn(KEEP_MARKS, key);
}
