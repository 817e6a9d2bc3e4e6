import type { Secrecy } from './secret-names.ts';

export const REDACTED = '[redacted]';

/** A value is judged by how it starts, which bounds the work for each. */
export const JUDGED_LENGTH = 200;

const SETTING =
  /^(?:true|false|yes|no|on|off|none|null|nil|undefined|enabled?|disabled?|required|optional|auto|always|never|-?\d{1,3}|(?:\d{1,4}(?:ms|[smhd]))+)$/i;
/** Nothing but punctuation, a mask, or `<a hint of what to put here>`. */
const BLANK = /^(?:[\s!-/:-@[-`{-~]{0,3}|\*+|x{3,}|<+[\w .'-]+>+|\[redacted\].*)$/is;
const PATH = /^(?:~|\.{1,2}|file:\/{0,2})?(?:\/[\w.@*${}()-]+){2,}\/?$|^\.{1,2}\/[\w.-]+$/;
const FILE_NAME = /^[\w./-]+\.(?:key|pem|crt|json|ya?ml|txt|conf|jks|p12|pfx|keytab|properties)$/;
const SECRET_NAME = /^[a-z\d-]+-(?:tls|certs?|creds|credentials|secrets)$/;
const PUBLIC_KEY = /^(?:-----BEGIN (?:CERTIFICATE|(?:\w+ )?PUBLIC KEY)|ssh-(?:rsa|ed25519) |ecdsa-sha2-)/;

/** The start of something that a shell, a template or a program works out, or that a secret store resolves. */
const COMPUTED =
  /^(?:\$\((?:[\w./-]+(?:[ )]|$)|[<( ])|\$\{\w+:?-\$|`(?:[a-z]+(?: |$)|\$)|\{\{|\{%|<%|#\{|\$__\w+\{|!(?:env|secret|vault|ref)\b|ENC[[(]|(?:vault|env|file|secret|arn|op|ref\+\w+):\S|os\.environ|process\.env|projects\/[\w-]+\/secrets\/|[a-z_][\w.:]{2,}(?:\((?:["'$)]|[a-z_.]+[,()]|$)|\[["'$]))/i;
/** `${NAME}` and its like. `${NAME:-text}` is none, as the default is a value. */
const VARIABLE =
  /\\?\$\{(?!(?!env:|file:)[\w.]+:(?![?+]|-?[$}]))[^}]*\}|\\?\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_.]*|\d)(?=$|[\s/:"'$\\,;)])|%\(\w+\)s|%%?\w+%%?|^\{\w+\}$|^__\w+__$|^@\w+@$/g;
/** Words, a URL, or an object's name, which may end in a hash. */
const NAME_OR_PHRASE = /\s|:\/\/|^[a-z]{2,}-[a-z\d.-]+$/;
const SCHEME = /^(?:bearer|basic|token|apikey)(?: +|$)/i;

/** Whether a value that stands under a name of this secrecy is a secret. */
export function isSecretValue(secrecy: Secrecy, value: string): boolean {
  if (secrecy === 'none') return false;
  const start = value.trimStart().slice(0, JUDGED_LENGTH).trimEnd().replace(SCHEME, '');
  if (secrecy === 'possible' && (NAME_OR_PHRASE.test(start) || !looksGenerated(start))) return false;
  return !isPlain(start);
}

/** Whether a value only says where the secret is to be found. */
export function isReference(value: string): boolean {
  return COMPUTED.test(value) || BLANK.test(value.replace(VARIABLE, ''));
}

function isPlain(value: string): boolean {
  if (SETTING.test(value) || PUBLIC_KEY.test(value) || isReference(value)) return true;
  // One key in 64 that is written in base64 starts with a slash.
  return (
    (PATH.test(value) || FILE_NAME.test(value) || SECRET_NAME.test(value)) &&
    !looksGenerated(/^[A-Za-z\d/]+$/.test(value) ? value.replaceAll('/', '') : value)
  );
}

/** Names are made of words, with a number here and there. What is generated keeps changing between letters, digits and cases. */
export function looksGenerated(value: string): boolean {
  if (/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value)) return true;
  return (value.match(/[A-Za-z\d+!@#%^&]{8,}/g) ?? []).some((run) => {
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|./g) ?? [];
    return pieces.length >= 4 && run.length / pieces.length < 3.2;
  });
}
