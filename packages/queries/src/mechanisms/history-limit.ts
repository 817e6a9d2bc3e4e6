import { annotationOf, conditionOf, describeObject, dig, digText, type Json, type Kind } from '@sexton/model';
import type { Mechanism } from './mechanism.ts';
import { replicasOf } from './replicas.ts';
import { dependentsBefore, lastEdit } from './timeline.ts';

/** What a controller keeps of its past. */
interface History {
  readonly owners: readonly Kind[];
  /** The field of the owner's spec under which an item counts. Undefined if it is not history yet. */
  limitFor(item: Json): string | undefined;
  /** The lowest goes first. */
  rankOf(item: Json): number;
  /** How many are in use, beside those that the limit allows. */
  readonly current: number;
}

const HISTORIES: ReadonlyMap<Kind, History> = new Map<Kind, History>([
  [
    'ReplicaSet.apps',
    {
      owners: ['Deployment.apps'],
      limitFor: () => 'revisionHistoryLimit',
      rankOf: (set) => Number(annotationOf(set, 'deployment.kubernetes.io/revision')),
      current: 1,
    },
  ],
  [
    'ControllerRevision.apps',
    {
      owners: ['StatefulSet.apps', 'DaemonSet.apps'],
      limitFor: () => 'revisionHistoryLimit',
      rankOf: (revision) => Number(dig(revision, 'revision')),
      current: 1,
    },
  ],
  [
    'Job.batch',
    {
      owners: ['CronJob.batch'],
      limitFor: (job) =>
        conditionOf(job, 'Complete')
          ? 'successfulJobsHistoryLimit'
          : conditionOf(job, 'Failed')
            ? 'failedJobsHistoryLimit'
            : undefined,
      rankOf: (job) => Date.parse(digText(job, 'status', 'startTime') ?? ''),
      current: 0,
    },
  ],
]);

/** A controller had more old revisions or finished Jobs than it keeps, and this was among the oldest. */
export const historyLimit: Mechanism = async (deletion) => {
  const { snapshot, object, body, controller } = deletion;
  const history = HISTORIES.get(object.kind);
  const field = history?.limitFor(body);
  if (!history || !field || !controller || !history.owners.includes(controller.kind)) return undefined;
  if (object.kind === 'ReplicaSet.apps' && replicasOf(body) > 0) return undefined;

  const limitIn = (owner: Json): Json | undefined => dig(owner, 'spec', field);
  const limit = Number(limitIn(controller.body));
  const others = (await dependentsBefore(snapshot, controller.uid, object.kind, deletion)).filter(
    (each) => each.uid !== object.uid && history.limitFor(each.body) === field,
  );
  const newer = others.filter((each) => history.rankOf(each.body) >= history.rankOf(body));
  if (!(newer.length >= limit + history.current)) return undefined;
  const edit = await lastEdit(snapshot, controller.uid, deletion, limitIn);
  return {
    mechanism: 'history-limit',
    summary: `${describeObject(controller)} has a ${field} of ${limit}, and this was older than those that it keeps.`,
    // If the old limit would have taken it too, the edit is beside the point.
    edit: edit && newer.length < Number(limitIn(edit.before.body)) + history.current ? edit : undefined,
    evidence: [controller],
  };
};
