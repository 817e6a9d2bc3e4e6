export { openEmbeddedStore } from './embedded/open-embedded.ts';
export { openExportedStore } from './exported/open-exported.ts';
export { flush } from './flush.ts';
export { NoStore } from './no-store.ts';
export { openPostgresStore } from './postgres/open-postgres.ts';
