import { sha256 } from '@sexton/model';
import { packText, unpackText } from './packed-text.ts';

/** The parts of a new snapshot. They wait compressed until they are stored, as together they can be very large. */
export class SnapshotParts {
  readonly digests: string[] = [];
  /** Each is decompressed when it is read. */
  readonly texts: readonly string[] = [];

  add(content: object): void {
    const text = JSON.stringify(content);
    const [packed, bytes] = [packText(text), Buffer.byteLength(text)];
    this.digests.push(sha256(text));
    Object.defineProperty(this.texts, this.texts.length, {
      enumerable: true,
      get: () => unpackText(packed, bytes),
    });
  }
}
