import type { Json } from '../json/json.ts';
import { type Secrecy, secrecyOf } from './secret-names.ts';
import { isSecretValue } from './secret-values.ts';
import { captured, type Span } from './span.ts';

/** Programs that take a password under a flag of one letter. MySQL's clients take it only with no space between. */
const SHORT_FLAGS: readonly { programs: string; flag: string; isJoined?: true }[] = [
  { programs: 'mysql\\w{0,8}|mariadb(?:-\\w{1,8})?', flag: '-p', isJoined: true },
  { programs: '(?:redis|valkey|keydb)-(?:cli|benchmark)', flag: '-a' },
  { programs: 'mongo\\w{0,8}|sshpass|cqlsh|login', flag: '-p' },
  { programs: 'ldap\\w{3,8}', flag: '-w' },
  { programs: 'sqlcmd|mosquitto_[ps]ub', flag: '-P' },
];

const PROGRAMS = SHORT_FLAGS.map((row) => ({ ...row, name: new RegExp(`(?:^|/)(?:${row.programs})$`) }));
const VALUE = `(?:"([^"\\n]{1,200})"|'([^'\\n]{1,200})'|([^\\s"';|&-][^\\s"']{0,200}))`;
/** Each starts at the flag, which is rare, and looks back along the command for the program. */
const IN_SHELL = [
  ...SHORT_FLAGS.map(
    ({ programs, flag, isJoined }) =>
      ` ${flag}(?<=\\b(?:${programs})(?= )(?:[^\\n|;&]|\\\\\\n){0,200})${isJoined ? '' : ' +'}${VALUE}`,
  ),
  ` (?:-u|--user)[ =]["']?[\\w.@-]{1,100}:(?!\\d+\\b)${VALUE}`,
  `(?:IDENTIFIED|identified)(?: \\w{1,30}){0,2} (?:BY|by) (?=["'])${VALUE}`,
].map((source) => new RegExp(source, 'dg'));

const COMMAND_HINT = / -[pawPu]| --user|IDENTIFIED|identified/;

/** The passwords in shell lines and SQL that no name gives away. */
export function* commandSecrets(text: string): Generator<Span> {
  if (!COMMAND_HINT.test(text)) return;
  for (const pattern of IN_SHELL) yield* captured(text, pattern, (value) => isSecretValue('likely', value));
}

export function isFlag(item: Json | undefined): item is string {
  return typeof item === 'string' && /^--?[A-Za-z][\w.-]*$/.test(item);
}

/** What the items before it say of each item of a list of arguments. `command` is the list that this one continues. */
export function argumentSecrecies(items: readonly Json[], command: Json | undefined): Secrecy[] {
  const words = [...(Array.isArray(command) ? command : []), ...items];
  const program = PROGRAMS.find(({ name }) =>
    words.some((word) => typeof word === 'string' && name.test(word)),
  );
  return items.map((item, index) => {
    const flag = items[index - 1];
    if (typeof item !== 'string') return isFlag(flag) ? secrecyOf(flag) : 'none';
    if (program?.isJoined && item.startsWith(program.flag))
      return isSecretValue('likely', item.slice(program.flag.length)) ? 'likely' : 'none';
    if (!isFlag(flag) || /^(?:--|-[A-Za-z][\w.-]*$)/.test(item)) return 'none';
    if (flag === program?.flag && !program.isJoined) return 'likely';
    if (flag === '-u' || flag === '--user') return /^[\w.@-]+:(?!\d+$|\$)/.test(item) ? 'likely' : 'none';
    return secrecyOf(flag);
  });
}
