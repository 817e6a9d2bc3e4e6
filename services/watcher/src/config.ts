import type { FileRule, Kind, RedactedField } from '@sexton/core';

export interface WatcherConfig {
  /** Null for every kind that can be listed and watched. */
  readonly watch: readonly Kind[] | null;
  /** Empty for the whole cluster. */
  readonly namespaces: readonly string[];
  readonly rules: readonly Pick<FileRule, 'name' | 'spec' | 'file'>[];
  readonly redactedFields: readonly RedactedField[];
  /** About how long one watch request lasts, and so how soon a dead connection is noticed. */
  readonly watchTimeoutMs: number;
}
