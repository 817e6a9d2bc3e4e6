import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Store } from '@sexton/engine';
import { openExportFile, systemClock, thisProcess } from '@sexton/host';
import { Problem, type Writer } from '@sexton/model';
import { type EmbeddedOptions, openEmbeddedStore } from './embedded/open-embedded.ts';
import { openExportedStore } from './exported/open-exported.ts';
import { openPostgresStore } from './postgres/open-postgres.ts';

/** A `service` keeps the store open, and creates it if need be. A command opens an `existing` one, or may `create` it. */
export type OpenMode = 'service' | 'create' | 'existing';

export type OpenOptions = Pick<EmbeddedOptions, 'onCrash' | 'onProgress' | 'poolSize'> & { writer?: Writer };

export function isPostgresUrl(location: string): boolean {
  return /^postgres(ql)?:\/\//i.test(location);
}

/** Returns a PostgreSQL URL as it is, and a path made absolute. */
export function parseStoreLocation(text: string): string {
  if (isPostgresUrl(text)) return text;
  if (text.trim() !== '' && !/^[\w+:]+:\/|password=/i.test(text)) return resolve(text);
  // The message does not repeat the text, which may hold a password.
  throw new Problem(
    'input',
    '--store takes a folder, an exported file, or a URL that starts with postgres://.',
  );
}

/** Opens a PostgreSQL database, an exported file or a folder, whichever the location names. */
export async function openStoreAt(
  location: string,
  mode: OpenMode,
  { writer = thisProcess(), ...given }: OpenOptions,
): Promise<Store> {
  const options = {
    ...given,
    writer,
    clock: systemClock,
    create: mode !== 'existing',
    isService: mode === 'service',
  };
  if (isPostgresUrl(location)) return openPostgresStore(location, options);
  if (mode === 'existing' && statSync(location, { throwIfNoEntry: false })?.isDirectory() === false) {
    const file = await openExportFile(location, location, 'Reading the file', given.onProgress);
    return openExportedStore(file, writer, given.onProgress);
  }
  // The bundler puts every chunk in one folder, beside the thread's script.
  return openEmbeddedStore(location, {
    ...options,
    threadScript: new URL('./engine-thread.js', import.meta.url),
  });
}
