import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { sha256 } from '@sexton/model';

/** The parts of a new snapshot. They wait compressed until they are stored, as together they can be very large. */
export class SnapshotParts {
  readonly digests: string[] = [];
  /** Each is decompressed when it is read. */
  readonly texts: readonly string[] = [];

  add(content: object): void {
    const text = JSON.stringify(content);
    const packed = Buffer.from(deflateRawSync(text, { level: 1 }));
    this.digests.push(sha256(text));
    Object.defineProperty(this.texts, this.texts.length, {
      enumerable: true,
      get: () => inflateRawSync(packed).toString(),
    });
  }
}
