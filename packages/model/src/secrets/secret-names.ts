import { memoized } from '../collections.ts';

/**
 * What a name says of the value under it. A `likely` secret is redacted unless the value is plainly
 * none. A `possible` one is redacted only if the value looks generated.
 */
export type Secrecy = 'none' | 'possible' | 'likely';

/** Every name that can be a secret's has one of these in it. */
export const NAME_HINT =
  /pas[sw]|pw|secret|token|key|auth|cred|salt|pepper|dsn|cookie|id_[re]|\.(?:p12|pfx|jks)/i;

/** No name is longer, so this bounds the work for each. */
export const MAX_NAME_LENGTH = 256;

export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** These can end a longer word, as in PGPASSWORD. */
const PASSWORD =
  /(?:pass?w(?:or)?ds?|passphrases?|passcode|pwd|(?<!by|com|sur)pass|^(?:bind|root|admin|db)?pw)$/;
const OTHER_SECRETS =
  /(?:token|(?:private|secret|access|api)key|^authorization|^masterauth|^credential|^salt|^pepper|^dsn)$/;
const KEY_STORE = /^(?:keytab|pfx|jks)$/;
const AMBIGUOUS = wordSet('auth cred creds credentials secrets tokens keys cookie');

/** Which keys are cryptographic, or grant access. */
const SECRET_KEYS = wordSet(`
  api access secret private priv encryption encrypt decryption crypt crypto cipher signing sign master
  license licence auth session cookie ssh client app application account shared admin hmac jwt service
  integration write tls ssl gossip fernet aes gpg pgp deploy unseal security server ca set webhook`);
/** Which keys only look something up, or are public. */
const PLAIN_KEYS = wordSet(`
  public pub topology label annotation taint selector cache sort partition foreign object map config file
  name user username host port url id uri cert certificate bucket message log time tag group site existing
  password pass token credential credentials`);
/** Which secrets are Secrets, so that the value is an object's name. */
const SECRET_OBJECTS = wordSet(`
  existing exist tls ssl pull cert certs certificate certificates ca credential credentials creds config
  configuration password passwords keys env from external kubernetes k8s s keystore truststore jks extra
  use create ref source target registry image kubeconfig htpasswd license`);

/** After a secret's name, these make it the name of something about the secret, as in DB_PASSWORD_FILE. */
const DESCRIPTIONS = wordSet(`
  file files filename filepath path paths dir directory folder location mount volume
  name names namespace namespaces ref refs reference selector label labels annotation annotations
  url urls uri endpoint host hostname port address addr domain server arn region
  env var variable field header param parameter attribute attr claim prefix suffix pattern regex template
  ttl seconds secs sec ms millis minutes hours days duration timeout interval period lifetime lifespan age
  expiry expiration expires expire validity rotation refresh renewal time date timestamp
  ip ips complexity strength rounds cost length len size bits count limit min max attempts retries
  enabled enable disabled disable required optional policy mode type kind method methods mechanism strategy
  algorithm algo alg encoder encoding format scheme version provider providers backend driver class plugin
  store storage source command cmd script helper stdin issuer audience scope scopes usage usages role
  user username email checksum sha digest fingerprint description
  yaml yml conf cfg config ini toml xml properties sh py js lua rb php sql html tpl tmpl crt pub`);
/** These say how a secret is written or whose it is, as in SECRET_KEY_BASE64 and `password.txt`. */
const QUALIFIERS = wordSet(`
  value values val data string str text txt content contents plain plaintext raw literal b base hex encoded
  json pem hash hashed bcrypt old new current previous default override confirm confirmation
  primary secondary prod production staging dev test admin root viewer editor reader writer`);
/** Before a secret's name, these make it a switch or a count, as in `--no-password`. */
const SWITCHES = wordSet('no skip use enable disable allow empty ask prompt show hide generate max min num');

/** A digest of a Secret in an annotation, which restarts Pods; web servers' directives; a shell's folders. */
const NEVER_SECRET =
  /^(?:checksum|hash)[^/]*\/|^(?:proxy|fastcgi|uwsgi|scgi|grpc)_pass$|^ProxyPass|^(?:OLD)?PWD$/;
const SSH_KEY_FILE = /^id_(?:rsa|ecdsa|ed25519)$/;

/** Every version of every Pod has the same few names. */
const judgeOnce = memoized((name) => (NAME_HINT.test(name) ? judge(name) : 'none'));

/** Judges a key, a variable, a flag or a header, in any letter case and with any separators. */
export function secrecyOf(name: string): Secrecy {
  return name.length > MAX_NAME_LENGTH ? 'none' : judgeOnce(name);
}

/** What the name of a map says of one of its values, as in `password: {value: …}` and `tokens: {ci: …}`. */
export function secrecyWithin(parent: string, key: string): Secrecy {
  const secrecy = secrecyOf(parent);
  if (secrecy === 'none' || key.length > MAX_NAME_LENGTH) return 'none';
  const own = wordsOf(key);
  if (own.every((word) => QUALIFIERS.has(word))) return secrecy;
  if (own.some((word) => DESCRIPTIONS.has(word) || /^(?:key|id|secret)$/.test(word))) return 'none';
  return /(?:passwords|tokens|credentials|api_?keys)$/i.test(parent) ? 'likely' : 'possible';
}

export function likelier(a: Secrecy, b: Secrecy): Secrecy {
  return a === 'likely' || b === 'none' ? a : b;
}

/** In lower case, and without digits. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

function judge(name: string): Secrecy {
  if (NEVER_SECRET.test(name)) return 'none';
  if (SSH_KEY_FILE.test(name)) return 'likely';
  const local = name.slice(name.lastIndexOf('/') + 1);
  const all = wordsOf(local.replace(/\.p12$/, '.pfx'));
  const isVariable = local === local.toUpperCase();
  const index = all.findLastIndex((word) => secrecyOfWord(word, '', isVariable) !== 'none');
  const [before = '', word = ''] = [all[index - 1], all[index]];
  if (index < 0 || SWITCHES.has(before)) return 'none';
  if (all.includes('truststore') && KEY_STORE.test(word)) return 'none';

  const after = all.slice(index + 1);
  if (after.some((each) => DESCRIPTIONS.has(each))) return 'none';
  // An access key's id is its public half. Vault's "secret id" is a password.
  if (after.includes('id')) return word === 'secret' ? 'possible' : 'none';
  if (after.includes('hash') && !PASSWORD.test(word)) return 'none';
  const secrecy = secrecyOfWord(word, before, isVariable);
  if (secrecy !== 'likely') return secrecy;
  // In an annotation with a domain, as in `existingSecretKey`, a secret is nearly always a Secret's name.
  if ((word === 'secret' && local !== name) || (word === 'key' && all.includes('existing')))
    return 'possible';
  return isVariable || after.every((each) => QUALIFIERS.has(each)) ? 'likely' : 'possible';
}

function secrecyOfWord(word: string, before: string, isVariable: boolean): Secrecy {
  if (PASSWORD.test(word) || OTHER_SECRETS.test(word) || KEY_STORE.test(word)) return 'likely';
  if (word.endsWith('secret')) return SECRET_OBJECTS.has(word.slice(0, -6) || before) ? 'possible' : 'likely';
  if (word.endsWith('key')) {
    const use = word.slice(0, -3) || before;
    if (SECRET_KEYS.has(use)) return 'likely';
    if (word !== 'key' || PLAIN_KEYS.has(use)) return 'none';
    return isVariable ? 'likely' : 'possible';
  }
  if (word === 'keys' && SECRET_KEYS.has(before)) return 'likely';
  if (word === 'keys' && (PLAIN_KEYS.has(before) || before === 'authorized')) return 'none';
  if (word === 'cookie' && before === 'erlang') return 'likely';
  if (/^(?:auth|credentials)$/.test(word) && isVariable) return 'likely';
  return AMBIGUOUS.has(word) ? 'possible' : 'none';
}
