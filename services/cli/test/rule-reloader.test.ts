import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BUILT_IN_KINDS } from '@sexton/model';
import { expect, onTestFinished, test } from 'vitest';
import { RuleReloader } from '../src/input/rule-reloader.ts';

const rule = (name, after = '1d', kind = 'cm') =>
  `{apiVersion: sexton.dev/v1alpha1, kind: CleanupRule, metadata: {name: ${name}}, spec: {match: {kinds: [${kind}]}, when: {expired: {after: ${after}}}}}`;

/** Starts on two files, makes each change between two polls, and says what is then in force. */
async function after(...changes) {
  const dir = mkdtempSync(join(tmpdir(), 'sexton-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const apply = (files) => {
    for (const [name, text] of Object.entries(files))
      text === null ? rmSync(join(dir, name), { recursive: true }) : writeFileSync(join(dir, name), text);
  };
  apply({ 'a.yaml': rule('a'), 'b.yaml': rule('b') });
  const reloader = new RuleReloader();
  await reloader.load([dir]);
  const stop = new AbortController();
  const clock = { sleep: async () => (changes.length > 0 ? apply(changes.shift()) : stop.abort()) };
  await reloader.follow({ clock, logger: { info() {}, warn() {} } }, async () => BUILT_IN_KINDS, stop.signal);
  const { rules, errors } = reloader.current;
  return [
    rules
      .map(({ name, spec }) => `${name} ${spec.when.expired.after}`)
      .sort()
      .join(),
    ...errors.map((error) => error.replace(`${dir}/`, '')),
  ];
}
const REST = {};

test.each([
  ['an edit is taken up', [{ 'a.yaml': rule('a', '2d') }, REST], ['a 2d,b 1d']],
  [
    'a file that is still changing is not',
    [{ 'a.yaml': rule('a', '2d') }, { 'a.yaml': rule('a', '3d') }],
    ['a 1d,b 1d'],
  ],
  ['files come and go', [{ 'a.yaml': null, 'c.yaml': rule('c') }, REST], ['b 1d,c 1d']],
  [
    'a rule moves between files',
    [{ 'a.yaml': '', 'b.yaml': `${rule('b')}\n---\n${rule('a', '2d')}` }, REST],
    ['a 2d,b 1d'],
  ],
  [
    'a broken file keeps its rules, and stops no other',
    [{ 'a.yaml': '{', 'b.yaml': rule('b', '2d') }, REST],
    ['a 1d,b 2d', expect.stringMatching(/^a.yaml:1.*Not valid YAML/)],
  ],
  [
    'a rule that moves into a broken file stays',
    [{ 'a.yaml': null, 'c.yaml': `${rule('a')}{` }, REST],
    ['a 1d,b 1d', expect.stringMatching(/^c.yaml/)],
  ],
  [
    'a file that is cut to nothing is broken',
    [{ 'a.yaml': '' }, REST, REST],
    ['a 1d,b 1d', expect.stringContaining('has become empty')],
  ],
  ['one with only a comment is not', [{ 'a.yaml': '' }, REST, { 'a.yaml': '# None.' }, REST], ['b 1d']],
  [
    'a misspelt kind is a broken edit',
    [{ 'a.yaml': rule('a', '2d', 'ConfigMop') }, REST],
    ['a 1d,b 1d', expect.stringContaining('Did you mean')],
  ],
  [
    'of two rules with one name, the newcomer is refused',
    [{ 'a.yaml': rule('b', '2d') }, REST],
    ['a 1d,b 1d', expect.stringMatching(/^a.yaml.*has this name too/)],
  ],
  [
    'undoing a broken edit clears the error',
    [{ 'a.yaml': '{' }, REST, { 'a.yaml': rule('a') }, REST],
    ['a 1d,b 1d'],
  ],
  [
    'a folder that vanishes keeps its rules',
    [{ '': null }, REST],
    ['a 1d,b 1d', expect.stringContaining('no such file or folder')],
  ],
])('%s', async (_, changes, expected) => {
  expect(await after(...changes)).toEqual(expected);
});
