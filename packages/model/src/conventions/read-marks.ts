import type { Json } from '../json/json.ts';
import { isClusterMade } from '../objects/cluster-made.ts';
import type { ObjectName } from '../objects/identity.ts';
import { DECIDER_VERSION, hasChange } from '../records/decider-version.ts';
import type { Removal } from './convention.ts';
import { CONVENTIONS } from './conventions.ts';
import { INSTALLATION_MARKS } from './installations.ts';
import { annotationOf, markValues } from './metadata.ts';

const NO_DELETE_MARKS = CONVENTIONS.flatMap(({ keepMarks = {} }) => Object.entries(keepMarks));
const HANDS_OFF_MARKS = CONVENTIONS.flatMap(({ handsOffMarks = {} }) => Object.entries(handsOffMarks));
const KEEP_MARKS = [...NO_DELETE_MARKS, ...HANDS_OFF_MARKS];

/** The key of the first keep mark that an object carries. */
export function keepMarkOf(body: Json | undefined, decider: number = DECIDER_VERSION): string | null {
  return firstMarkOf(body, hasChange(decider, 'limiting-marks') ? KEEP_MARKS : NO_DELETE_MARKS);
}

/** A manifest with such a mark is never applied, so the live object of its name is someone else's and lacks the mark. */
export function handsOffMarkOf(manifest: Json): string | null {
  return firstMarkOf(manifest, HANDS_OFF_MARKS);
}

function firstMarkOf(body: Json | undefined, marks: typeof KEEP_MARKS): string | null {
  const found = marks.find(([key, keeps]) =>
    markValues(body, key).some((value) => keeps(value.trim().toLowerCase())),
  );
  return found?.[0] ?? null;
}

/** The propagation policies that an object asks for, in lower case. */
export function propagationAskedBy(body: Json = null): string[] {
  return CONVENTIONS.flatMap((tool) => tool.propagationOf?.(body) ?? []).map((value) =>
    value.trim().toLowerCase(),
  );
}

export const REMOVALS: readonly Removal[] = CONVENTIONS.flatMap(({ removal }) => removal ?? []);

/** What an object is for, though nothing has to refer to it. The words follow "It is". */
export function standingUseOf(object: ObjectName, body: Json): string | undefined {
  if (isClusterMade(object)) return 'made by Kubernetes in every namespace';
  const isToken =
    object.kind === 'Secret' && annotationOf(body, 'kubernetes.io/service-account.name') !== undefined;
  return isToken
    ? 'a token that someone outside the cluster may hold'
    : CONVENTIONS.map((tool) => tool.useOf?.(body)).find(Boolean);
}

export function isRestoredFromBackup(body: Json): boolean {
  return CONVENTIONS.some((tool) => tool.isRestored?.(body));
}

const MARK_PREFIXES = CONVENTIONS.flatMap(({ markPrefix }) => markPrefix ?? []);
const MARK_KEYS = new Set([
  ...KEEP_MARKS.map(([key]) => key),
  ...INSTALLATION_MARKS.flatMap(({ keys }) => keys),
]);
const COPYING_ANNOTATION = new RegExp(
  CONVENTIONS.flatMap(({ copyingAnnotations }) => copyingAnnotations?.source ?? []).join('|'),
  'i',
);
const PLAIN_DOMAINS = CONVENTIONS.flatMap(({ plainDomains = [] }) => plainDomains);
const PLAIN_ANNOTATION = new RegExp(`(?:^|\\.)(?:${PLAIN_DOMAINS.join('|').replaceAll('.', '\\.')})/`);

/** Whether a decision can rest on an annotation, which is then never redacted. */
export function isMark(key: string): boolean {
  return MARK_KEYS.has(key) || MARK_PREFIXES.some((prefix) => key.startsWith(prefix));
}

/** Whether an annotation holds a copy of a manifest, a command line or a token, perhaps compressed. */
export function isCopyingAnnotation(key: string): boolean {
  return COPYING_ANNOTATION.test(key);
}

/** Whether an annotation belongs to a tool that writes only names and settings. */
export function isPlainAnnotation(key: string): boolean {
  return PLAIN_ANNOTATION.test(key);
}

const EXPIRY_KEYS = CONVENTIONS.flatMap(({ expiryMarks = [] }) => expiryMarks.map(({ key }) => key));
const TRACKING_KEYS = CONVENTIONS.flatMap(({ trackingKeys = [] }) => trackingKeys);

/** Whether a label or an annotation speaks to some tool, which would take a copy that had it for the original. */
export function isOwnedByTool(key: string): boolean {
  return (
    isMark(key) ||
    isPlainAnnotation(key) ||
    isCopyingAnnotation(key) ||
    [...EXPIRY_KEYS, ...TRACKING_KEYS].includes(key)
  );
}
