/** What programs are written against. CONTRIBUTING.md says which changes to these snapshots are allowed. */
import { logEntry } from '@sexton/model';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { z } from 'zod';
import { METRICS, STORE_UP } from '../../services/api/src/metrics.ts';
import { openApiDocument } from '../../services/api/src/openapi.ts';
import { createProgram } from '../../services/cli/src/program.ts';
import { temporaryFolder } from '../support/scene.ts';
import { runSexton } from '../support/sexton.ts';

const asYaml = (value) => stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 });
const asLines = (rows) => rows.map((row) => `${row.filter(Boolean).join('  ')}\n`).join('');

test('commands and flags', async () => {
  const rows = createProgram('sexton', () => {}).commands.flatMap((command) => [
    [`${command.name()} ${command.usage()}`],
    ...command.options.map(({ flags, mandatory, argChoices, defaultValue }) => [
      `  ${flags}`,
      mandatory && 'required',
      argChoices?.join('|'),
      defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
    ]),
  ]);
  await expect(asLines(rows)).toMatchFileSnapshot('interface/commands.txt');
});

test('routes, and the JSON of the commands that have one', () =>
  expect(asYaml(openApiDocument('any'))).toMatchFileSnapshot('interface/openapi.yaml'));

test('records', () =>
  expect(asYaml(z.toJSONSchema(logEntry, { io: 'input' }))).toMatchFileSnapshot('interface/records.yaml'));

test('metrics', () =>
  expect(
    asLines([STORE_UP, ...METRICS].map(({ name, labels }) => [name, labels?.join(',')])),
  ).toMatchFileSnapshot('interface/metrics.txt'));

test("the CRDs, which are the chart's", async () =>
  expect((await runSexton(temporaryFolder(), ['crds'])).stdout).toMatchFileSnapshot(
    '../../infra/chart/crds/rules.yaml',
  ));
