import { queriesOn } from '@sexton/protocol';
import { expect, test } from 'vitest';
import { GivenCascade } from '../../../test/support/given-cascade.ts';
import { queriesFor } from '../src/access/restrict-queries.ts';
import { rightsOf } from './callers.ts';

test('who deleted an owner, and how, is told only to those who may get the owner', async () => {
  const given = new GivenCascade().terminating('rs', 101).events({ a: 102, rs: 103 });
  given.audit('mallory', given.now, { apiGroup: 'apps', resource: 'replicasets', name: 'rs' });
  const answersFor = async (...grants: string[]) => {
    const rights = await rightsOf(given, grants);
    const queries = await queriesFor(rights, queriesOn(given.store, given.time), given.store, given.time);
    const answers = [
      queries.family({ object: 'a' }),
      queries.why({ object: 'a' }),
      queries.deletions({ causes: true }),
    ];
    return (await Promise.all(answers)).map((answer) =>
      /mallory|foreground-owner/.test(JSON.stringify(answer)),
    );
  };

  expect(await answersFor('get pods', 'get replicasets')).toEqual([true, true, true]);
  expect(await answersFor('get pods')).toEqual([false, false, false]);
});
