import { parseJson } from '@sexton/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printable } from '../../services/cli/src/text/printable.ts';
import { renderManifests } from '../../services/cli/src/text/render-manifests.ts';
import { execute, programsOf } from '../support/programs.ts';
import { temporaryFolder } from '../support/scene.ts';
import { sized } from '../support/size.ts';

const { kubectl } = await programsOf('kubectl');

/** What kubectl makes of the manifests as a command prints them. It needs no cluster for that. */
async function throughKubectl(specs) {
  const manifests = specs.map((spec, index) => ({
    apiVersion: 'example.com/v1',
    kind: 'Widget',
    metadata: { name: `w${index}` },
    spec,
  }));
  const home = temporaryFolder();
  const printed = await execute(kubectl, ['label', '--local', '-f', '-', '-o', 'json', 'read=yes'], {
    env: { HOME: home, KUBECONFIG: `${home}/none` },
    input: `${renderManifests(manifests).map(printable).join('\n')}\n`,
  });
  return printed.split(/^(?=\{)/m).map((text) => parseJson(text).spec);
}

const AWKWARD = [
  ...'0o644 0O7 0X1F 0x_1F 0b101 0B1 -0b1 0b-1 0644 089 1_000 -_1 1e3 1E+3 1. .5 +1 .inf -.INF .NaN 12:30'.split(
    ' ',
  ),
  ...'y N no On TRUE ~ null Null << = 2030-01-01 2030-1-2T3:4:5Z --- ... - ? : # % @ ` * & ! | > " \' \\ { ['.split(
    ' ',
  ),
  ...'\t\n\r \0\x1b\x7f\x85\xa0\u2028\u2029\u202e\u3000\ufeff\ufffd\uffff😀',
  ...['', '\r\n', '\n\n', '\n ', ': ', ' #', 'text', 'a long line '.repeat(100)],
];

test('every awkward text comes back from kubectl as it was, as a value, a key and an item', async () => {
  const specs = AWKWARD.map((text) => ({
    list: [text, `${text}\n`, `a\n${text}`],
    [text]: text,
    z: `${text}\n\n`,
  }));
  expect(await throughKubectl(specs)).toEqual(specs);
});

test('any manifest comes back from kubectl as it was', async () => {
  const text = fc.oneof(
    { weight: 4, arbitrary: fc.string({ unit: fc.constantFrom(...AWKWARD), maxLength: 6 }) },
    { weight: 2, arbitrary: fc.string({ unit: fc.constantFrom(...'\n\n  \ta#:-'), maxLength: 12 }) },
    { weight: 2, arbitrary: fc.string({ unit: fc.constantFrom(...'0019_.+-:eExXoObB'), maxLength: 6 }) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
  );
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      { weight: 5, arbitrary: text },
      fc.constantFrom(null, true, 0, -7, 0.25, 1e-7, 1e300, 2n ** 63n - 1n),
      fc.array(tie('json'), { maxLength: 3 }),
      fc.dictionary(text, tie('json'), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));
  const specs = fc.sample(fc.record({ a: json, z: text }, { noNullPrototype: true }), {
    seed: 1,
    numRuns: sized(10_000),
  });
  const read = await throughKubectl(specs);
  for (const [index, spec] of specs.entries()) expect(read[index]).toEqual(spec);
});
