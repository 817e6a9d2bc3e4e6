import {
  type FileRule,
  type Kind,
  kindsMeantBy,
  type Protection,
  type RedactedField,
  type Selection,
  type Spellable,
  withKindsMeant,
} from '@sexton/model';

export interface FileRules {
  /** For a broken file, these are the rules of its last valid version. */
  readonly rules: readonly Pick<FileRule, 'name' | 'spec' | 'file'>[];
  readonly errors: readonly string[];
}

export interface WatcherConfig extends Selection {
  /** Gives the same object until the files change. */
  fileRules(): FileRules;
  readonly protection: Protection;
  readonly redactedFields: readonly RedactedField[];
  /** The public keys to which redacted values are sealed. */
  readonly sealTo?: readonly string[];
  readonly writesEvents?: boolean;
  /** About how long one watch request lasts, and so how soon a dead connection is noticed. */
  readonly watchTimeoutMs: number;
}

/** Resolves the kinds in the settings again, so that they cover kinds installed since Sexton started. */
export function resolveConfigKinds(config: WatcherConfig, catalog: readonly Spellable[]): WatcherConfig {
  const { watch, ignore, protection, redactedFields } = config;
  const resolved = (spellings: readonly string[]): Kind[] => [
    ...new Set(spellings.flatMap((spelling) => kindsMeantBy(spelling, catalog))),
  ];
  return {
    ...config,
    watch: watch && resolved(watch),
    ignore: resolved(ignore),
    redactedFields: withKindsMeant(redactedFields, catalog),
    protection: {
      ...protection,
      protect: withKindsMeant(protection.protect, catalog),
      unprotect: withKindsMeant(protection.unprotect, catalog),
      skipLists: resolved(protection.skipLists),
    },
  };
}
