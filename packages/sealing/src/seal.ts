import { clip, type Observation, Problem } from '@sexton/model';
import type { Encrypter } from 'age-encryption';
import { toPlaintext } from './plaintext.ts';

/** Each adds a header to every sealed version. */
const MAX_RECIPIENTS = 16;

/** Gives an observation back with its redacted values sealed, if it has any. */
export type Sealer = (observation: Observation) => Promise<Observation>;

/** Undefined with no recipient. The library is loaded only once there is something to seal. */
export function sealer(recipients: readonly string[]): Sealer | undefined {
  if (recipients.length === 0) return undefined;
  let encrypter: Promise<Encrypter> | undefined;
  return async (observation) => {
    const plaintext = toPlaintext(observation);
    if (plaintext === undefined) return observation;
    encrypter ??= encrypterFor(recipients);
    const ciphertext = Buffer.from(await (await encrypter).encrypt(plaintext)).toString('base64');
    return { ...observation, sealed: { recipients, ciphertext } };
  };
}

/** The public keys of `--seal-to`, each once and in order. It throws if one cannot be used. */
export async function checkRecipients(given: readonly string[] = []): Promise<string[]> {
  const recipients = [...new Set(given.map((each) => each.toLowerCase()))].sort();
  if (recipients.length > MAX_RECIPIENTS)
    throw new Problem('input', `--seal-to takes at most ${MAX_RECIPIENTS} keys.`);
  if (recipients.some((each) => each.includes('secret-key')))
    throw new Problem(
      'input',
      '--seal-to was given a private key. It takes the public one, which "age-keygen -y FILE" prints.',
    );
  for (const recipient of recipients) {
    await encrypterFor([recipient])
      .then((encrypter) => encrypter.encrypt(''))
      .catch(() => {
        throw new Problem(
          'input',
          `--seal-to takes an age public key, as "age-keygen" prints it, and "${clip(recipient, 70)}" is not one.`,
        );
      });
  }
  return recipients;
}

async function encrypterFor(recipients: readonly string[]): Promise<Encrypter> {
  const encrypter = new (await import('age-encryption')).Encrypter();
  for (const recipient of recipients) encrypter.addRecipient(recipient);
  return encrypter;
}
