import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';

/** The result is a copy, as a Buffer would keep the larger block of memory that it was cut from. */
export function packText(text: string): Uint8Array {
  return new Uint8Array(deflateRawSync(text));
}

/** Given the length of a long text, zlib needs one buffer and not many that it then joins. */
export function unpackText(packed: Uint8Array, bytes = 0): string {
  return inflateRawSync(packed, { chunkSize: Math.max(bytes + 1, constants.Z_DEFAULT_CHUNK) }).toString();
}
