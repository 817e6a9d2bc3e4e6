import { expect, test } from 'vitest';
import { complete } from '../../services/cli/src/completion/complete.ts';
import { createProgram } from '../../services/cli/src/program.ts';
import { temporaryFolder } from '../support/scene.ts';
import { shellIn } from '../support/shell.ts';

test.each([
  ['res', ['restore', 'resume', ':4']],
  ['help te', ['teardown', ':4']],
  ['run --red', ['--redis', '--redis-ca', '--redact', ':4']],
  ['status -o ', ['text', 'json', 'wide', ':4']],
  ['run --rules ', [':0']],
  ['validate ', [':0']],
  ['why ', [':4']],
  ['nonsense --', [':4']],
])('"sexton %s" completes', (typed, expected) => {
  const lines = complete(
    createProgram('sexton', () => {}),
    typed.split(' '),
  )
    .trimEnd()
    .split('\n');
  expect(lines.map((line) => line.split('\t')[0])).toEqual(expected);
});

test('the script completes in bash', async () => {
  const sh = await shellIn(temporaryFolder());
  const script =
    'source <(sexton completion bash); COMP_WORDS=(sexton deletions --st); COMP_CWORD=2; _sexton || :';
  expect((await sh(`${script}; declare -p COMPREPLY`)).match(/--[\w-]+/g).sort()).toEqual([
    '--state',
    '--store',
    '--store-ca',
  ]);
});
