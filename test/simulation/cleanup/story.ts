import { checkDeletes, isExpired, isKept, triggerOf } from './check-deletes.ts';
import { checkGuards, obstacleTo } from './check-guards.ts';
import { act, restoreStubbornObjects, rulesFor, startWave } from './workload.ts';

/** Users link their own objects to triggers, and CleanupRules clear up after them. */
export const CLEANUP = {
  rulesFor,
  act,
  startWave,
  upsets: {},

  begin(world) {
    checkDeletes(world);
    checkGuards(world);
    restoreStubbornObjects(world);
  },

  owed({ server }) {
    return server
      .all('ConfigMap')
      .filter((object) => {
        const { uid, holder } = triggerOf(server, object);
        const isOrphan = object.metadata.namespace === 'apps' && uid && !holder;
        return (
          (isOrphan || isExpired(object, server.now())) &&
          !isKept(object) &&
          !obstacleTo(server, object) &&
          !object.metadata.deletionTimestamp
        );
      })
      .map(({ metadata }) => `${metadata.uid} is owed a deletion`);
  },
};
