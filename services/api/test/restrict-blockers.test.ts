import { expect, test } from 'vitest';
import { restrictBlockers } from '../src/access/restrict-blockers.ts';

test('a controller that is hidden looks like one that is not known', async () => {
  const sees = async ({ namespace }) => namespace === 'shop';
  const shownWith = async (controller) => {
    const blocker = {
      namespace: 'shop',
      reason: 'finalizer',
      via: [],
      finalizers: ['example.com/cleanup'],
      controller,
      detail: `Its controller is ${controller?.name}.`,
      remedies: [{ command: ['sexton', 'restore', controller?.name] }],
    };
    return restrictBlockers([blocker], sees);
  };

  expect(await shownWith({ namespace: 'ops', name: 'operator' })).toEqual(await shownWith(null));
  expect(await shownWith({ namespace: 'shop', name: 'operator' })).toMatchObject([
    { controller: { name: 'operator' } },
  ]);
});
