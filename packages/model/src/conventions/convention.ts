import type { Json } from '../json/json.ts';
import type { Kind } from '../kinds/kind.ts';
import type { ObjectName } from '../objects/identity.ts';
import type { Instant } from '../time/instant.ts';
import type { ExpiryMark } from './expiry-formats.ts';
import type { LinkSource } from './link-source.ts';

/** By key, whether a label's or an annotation's value keeps the object. Values are trimmed and in lower case. */
export type KeepMarks = Readonly<Record<string, (value: string) => boolean>>;

/** The object in which a tool keeps the state of an installation. With no namespace, it can be in any. */
export interface InstallationState {
  readonly kinds: readonly Kind[];
  readonly namespace?: string | undefined;
  readonly name: string;
  /** The name is only how theirs begin. */
  readonly isPrefix?: boolean;
}

/** How a tool records which of its installations an object is part of. */
export interface InstallationMark {
  /** The `TOOL` of `--installation TOOL:NAME`. */
  readonly tool: string;
  /** What the tool calls an installation. */
  readonly noun: string;
  /** The labels and annotations that `nameIn` reads. */
  readonly keys: readonly string[];
  nameIn(object: Json): string | undefined;
  stateOf?(installation: { namespace: string; name: string }): InstallationState;
  /** For a tool that installs a chart as a named release in one namespace: whether a manifest came from a chart. */
  isFromChart?(manifest: Json): boolean;
}

/** An object that was deleted, and the object in which a tool kept the state of its installation. */
export interface RemovalFacts {
  readonly removed: ObjectName;
  readonly body: Json;
  readonly at: Instant;
  /** The state as it stood at the deletion, and since when. */
  readonly before: Json;
  readonly since: Instant;
  /** Its versions in the minutes after that. */
  readonly after: readonly Json[];
}

/** How to tell that a tool deleted an object that it had installed. */
export interface Removal {
  readonly mechanism: 'helm' | 'gitops-prune';
  /** Undefined if the tool would not delete the object. */
  stateOf(object: Json): InstallationState | undefined;
  /** One sentence. Undefined if the state does not show that the tool did it. */
  explain(facts: RemovalFacts): string | undefined;
}

/** What Sexton understands of the labels and annotations that one tool writes. */
export interface Convention {
  /** Marks that say "do not delete this". */
  readonly keepMarks?: KeepMarks;
  /** Marks that say "do nothing to this". The tool neither applies nor deletes such an object. */
  readonly handsOffMarks?: KeepMarks;
  readonly expiryMarks?: readonly ExpiryMark[];
  readonly installations?: readonly InstallationMark[];
  /** Other labels and annotations by which the tool knows its objects. They are not copied to a clone. */
  readonly trackingKeys?: readonly string[];
  readonly removal?: Removal;
  /** What the tool uses an object for, though nothing refers to it. The words follow "It is". */
  useOf?(object: Json): string | undefined;
  /** Annotations with this prefix are never redacted. Keep marks and installation marks are not either. */
  readonly markPrefix?: string;
  /** Domains whose annotations hold only names and settings, and so are stored even on a Secret. */
  readonly plainDomains?: readonly string[];
  /** Annotations that hold a copy of a manifest, a command line or a token. Case is ignored. */
  readonly copyingAnnotations?: RegExp;
  /** How the tool links an object to its trigger, for a rule's `triggerGone.from`. */
  readonly links?: LinkSource;
  /** The propagation policies that an object asks for, as it spells them. */
  propagationOf?(object: Json): string[];
  /** Whether the tool restored an object from a backup. */
  isRestored?(object: Json): boolean;
}
