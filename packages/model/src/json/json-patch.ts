import type { Json } from './json.ts';

/** One step of a JSON Patch (RFC 6902). */
export interface Operation {
  readonly op: 'add' | 'replace' | 'remove' | 'move' | 'test';
  readonly path: string;
  readonly from?: string;
  readonly value?: Json;
}
