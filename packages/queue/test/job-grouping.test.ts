import { expect, test } from 'vitest';
import { JobGrouping } from '../src/job-grouping.ts';

test('neighbours in the log share a job, and one that is offered again keeps the name of its job', () => {
  const grouping = new JobGrouping();
  const group = (decisions) => Object.fromEntries(grouping.group(decisions));
  expect(group([5, 6, 6, 7, 500])).toEqual({ 5: [5, 6, 7], 500: [500] });
  expect(group([6, 7, 8, 9])).toEqual({ 5: [6, 7], 8: [8, 9] });
});
