import jsonPatch from 'fast-json-patch';
import { expect, test } from 'vitest';
import { handBack, soleManagerIn } from '../src/restore/field-managers.ts';

const entry = (manager, operation, fieldsV1 = { 'f:data': {} }) => ({ manager, operation, fieldsV1 });
const [HELM, SCALER] = [entry('helm', 'Apply'), entry('scaler', 'Update')];
const OWN = entry('sexton', 'Update', { 'f:metadata': { 'f:annotations': { 'f:sexton.dev/creation': {} } } });
const created = (...others) => ({
  metadata: {
    annotations: { 'sexton.dev/creation': '1@now' },
    managedFields: [entry('sexton', 'Update'), ...others],
  },
});

test.each([
  ['go back to their managers', created(), [HELM, SCALER], [OWN, HELM, SCALER]],
  [
    'stay with a manager that has written since',
    created({ ...SCALER, time: 'later' }),
    [SCALER],
    [OWN, { ...SCALER, time: 'later' }],
  ],
  ['go back though Sexton had set one of them', created(), [HELM, entry('sexton', 'Update')], [OWN, HELM]],
  ["are nobody's if the log has no field sets", created(), [], [OWN]],
  [
    "stay Sexton's if a GenerateRule had made the object",
    created(),
    [entry('sexton', 'Update')],
    [entry('sexton', 'Update')],
  ],
])('fields %s', (_name, live, recorded, expected) => {
  const patched = jsonPatch.applyPatch(live, handBack(live, recorded)).newDocument;
  expect([patched.metadata.managedFields, handBack(patched, recorded)]).toEqual([expected, []]);
});

test('only a lone manager that did not apply can be stood in for by the create', () => {
  expect([[SCALER], [HELM], [SCALER, HELM], []].map(soleManagerIn)).toEqual([
    'scaler',
    undefined,
    undefined,
    undefined,
  ]);
});
