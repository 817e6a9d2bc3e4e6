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
  /** Of a file that is broken, the rules of its last good version. */
  readonly rules: readonly Pick<FileRule, 'name' | 'spec' | 'file'>[];
  readonly errors: readonly string[];
}

export interface WatcherConfig extends Selection {
  /** Gives the same object until the files change. */
  fileRules(): FileRules;
  readonly protection: Protection;
  readonly redactedFields: readonly RedactedField[];
  /** About how long one watch request lasts, and so how soon a dead connection is noticed. */
  readonly watchTimeoutMs: number;
}

/** Applies the settings to any kind that they name, and that has come since Sexton started. */
export function configFor(config: WatcherConfig, catalog: readonly Spellable[]): WatcherConfig {
  const { watch, ignore, protection, redactedFields } = config;
  const meant = (spellings: readonly string[]): Kind[] => [
    ...new Set(spellings.flatMap((spelling) => kindsMeantBy(spelling, catalog))),
  ];
  return {
    ...config,
    watch: watch && meant(watch),
    ignore: meant(ignore),
    redactedFields: withKindsMeant(redactedFields, catalog),
    protection: {
      ...protection,
      protect: withKindsMeant(protection.protect, catalog),
      unprotect: withKindsMeant(protection.unprotect, catalog),
      skipLists: meant(protection.skipLists),
    },
  };
}
