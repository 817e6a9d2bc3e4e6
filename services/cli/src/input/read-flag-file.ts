import { readFileSync } from 'node:fs';
import { lastGood } from '@sexton/host';
import { decodeText, messageOf, Problem } from '@sexton/model';

export function readFlagFile(flag: string, file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new Problem(
      'input',
      `Cannot read ${flag}: ${(error as NodeJS.ErrnoException).code ?? messageOf(error)}.`,
    );
  }
}

/** Node.js silently ignores a file that is not a certificate, and the error would then blame the server. */
export function readCaFile(flag: string, file: string): string {
  const text = readFlagFile(flag, file);
  if (text.includes('-----BEGIN CERTIFICATE-----')) return text;
  throw new Problem('input', `${flag} holds no certificate in PEM.`);
}

/** Returns the file's current content, or its last valid content while it is being rewritten. */
export function reloadingCaFile(flag: string, file: string): () => string {
  return lastGood(() => readCaFile(flag, file));
}
