import { clip, describeObject, type ObjectName, type OpenedValues, Problem } from '@sexton/model';
import { fromPlaintext } from './plaintext.ts';

interface Sealed {
  readonly recipients: readonly string[];
  readonly ciphertext: string;
}

/** Opens an object's sealed values, or throws. */
export type Opener = (object: ObjectName, sealed: Sealed) => Promise<OpenedValues>;

/** Takes the text of an age identity file: a private key on each line, among comments. No error quotes it. */
export async function openerFor(identityFile: string): Promise<Opener> {
  const { Decrypter, identityToRecipient } = await import('age-encryption');
  const [decrypter, ownKeys] = [new Decrypter(), [] as string[]];
  for (const [index, line] of identityFile.split(/\r\n?|\n/).entries()) {
    const identity = line.replace(/#.*/, '').trim().toUpperCase();
    if (identity === '') continue;
    ownKeys.push(await identityToRecipient(identity).catch(() => refuseLine(identity, index + 1)));
    decrypter.addIdentity(identity);
  }
  if (ownKeys.length === 0) throw new Problem('input', '--identity holds no key.');

  return async (object, { recipients, ciphertext }) => {
    const plaintext = await decrypter.decrypt(Buffer.from(ciphertext, 'base64'), 'text').catch(() => '');
    const values = fromPlaintext(plaintext, object);
    if (values) return values;
    const what = `the sealed values of ${describeObject(object)}`;
    throw recipients.some((each) => ownKeys.includes(each))
      ? new Problem('refused', `Nothing was created, as ${what} are damaged. Run "sexton replay".`)
      : new Problem(
          'input',
          `Nothing was created, as --identity does not open ${what}. They are sealed to ${shown(recipients)}, and it is the key for ${shown(ownKeys)}.`,
        );
  };
}

const shown = (keys: readonly string[]): string => keys.map((key) => clip(key, 70)).join(' and ');

function refuseLine(line: string, number: number): never {
  const hint = /^(AGE-ENCRYPTION|-----BEGIN AGE)/.test(line)
    ? 'The file is encrypted. Give it as --identity <(age --decrypt FILE).'
    : line.startsWith('AGE1')
      ? 'That is a public key, and opening takes the private one.'
      : 'One begins with AGE-SECRET-KEY-, as "age-keygen" writes it.';
  throw new Problem('input', `Line ${number} of --identity is not an age private key. ${hint}`);
}
