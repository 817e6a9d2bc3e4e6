import { generateIdentity, identityToRecipient } from 'age-encryption';

export async function newKey() {
  const identity = await generateIdentity();
  return { identity, recipient: await identityToRecipient(identity) };
}
