import { readFileSync } from 'node:fs';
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

/** Node.js passes over what is no certificate in silence, and would then blame the server. */
export function readAuthority(flag: string, file: string): string {
  const text = readFlagFile(flag, file);
  if (text.includes('-----BEGIN CERTIFICATE-----')) return text;
  throw new Problem('input', `${flag} holds no certificate in PEM.`);
}

/** Gives what the file holds now or, while it is being rewritten, what it last held. */
export function followAuthority(flag: string, file: string): () => string {
  let latest = readAuthority(flag, file);
  return () => {
    try {
      latest = readAuthority(flag, file);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
    return latest;
  };
}
