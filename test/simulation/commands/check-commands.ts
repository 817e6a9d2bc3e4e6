import { FINALIZER, MARKS, sameJson } from '@sexton/model';

const KEEP_MARKS = { [MARKS.keep]: 'true', 'helm.sh/resource-policy': 'keep' };

const essenceOf = ({ metadata: { resourceVersion: _, finalizers = [], ...metadata }, ...rest }) => ({
  ...rest,
  metadata: { ...metadata, finalizers: finalizers.filter((each) => each !== FINALIZER) },
});

/** For each command, what is wrong with a change that it has made, by the cluster's true state. */
export const FAULT_IN_COMMAND = {
  teardown({ effect, before }) {
    if (effect !== 'delete') return 'did something other than delete';
    const isKept = Object.entries(KEEP_MARKS).some(
      ([key, value]) => before.metadata.annotations?.[key] === value,
    );
    return isKept && 'deleted what was marked to be kept';
  },

  restore: ({ before }) => before && 'changed an object that existed',

  release({ effect, before, after }) {
    if (effect !== 'patch' || !sameJson(essenceOf(before), essenceOf(after)))
      return "changed more than Sexton's finalizer";
    return after.metadata.finalizers?.includes(FINALIZER) && "left Sexton's finalizer on";
  },
};
