import { MARKS } from '@sexton/model';

export const SEXTON_USER = 'system:serviceaccount:default:sexton';

/** Every write to the churned kinds, logged before it is handled and again with its bodies. */
export const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  rules: [
    {
      level: 'RequestResponse',
      verbs: ['create', 'patch', 'delete'],
      resources: [{ group: '', resources: ['configmaps', 'serviceaccounts'] }],
    },
    {
      level: 'Metadata',
      verbs: ['create', 'update', 'patch', 'delete', 'deletecollection'],
      users: [SEXTON_USER],
    },
  ],
};

const triggerUidOf = ({ metadata }) => metadata.annotations?.[MARKS.triggerUid];
const isKept = ({ metadata }) => metadata.annotations?.[MARKS.keep] === 'true';

const ownersOf = ({ metadata }) => metadata.ownerReferences?.map(({ uid }) => uid) ?? [];

/** A dependent can be this new when a request arrives, and go unnoticed: 5 s for the view, and 5 s for the request. */
export const UNNOTICED_MS = 10_000;

export function orphansAmong({ triggers, downstreams, dependents = [] }) {
  const owners = new Set(dependents.filter(isKept).flatMap(ownersOf));
  const living = new Set(triggers.map(({ metadata }) => metadata.uid));
  return downstreams.filter(
    (object) => !living.has(triggerUidOf(object)) && !isKept(object) && !owners.has(object.metadata.uid),
  );
}

/**
 * Finds what Sexton did wrong, from the API server's audit log and its final state. Sexton's own
 * log is consulted for one thing only: whether each request that the server saw is in it.
 */
export function judge(auditLog: string, final, attempts) {
  // The API server is killed, so a line can be cut short.
  const events = auditLog.split('\n').flatMap((line) => {
    try {
      return JSON.parse(line);
    } catch {
      return [];
    }
  });
  const answered = events.filter(({ stage }) => stage === 'ResponseComplete');
  const written = answered
    .filter(({ responseObject }) => responseObject?.kind === 'ConfigMap')
    .map(({ responseObject }) => responseObject);
  const versions = new Map(
    written.map((object) => [`${object.metadata.uid}@${object.metadata.resourceVersion}`, object]),
  );
  const shieldedAtMs = new Map(
    answered
      .filter(
        ({ verb, responseObject }) => verb === 'create' && responseObject?.metadata && isKept(responseObject),
      )
      .flatMap(({ responseObject, stageTimestamp }) =>
        ownersOf(responseObject).map((uid) => [uid, Date.parse(stageTimestamp)]),
      ),
  );
  const usersDeletes = events.filter(({ verb, user }) => verb === 'delete' && user.username !== SEXTON_USER);
  const askedToGoAt = new Map(
    usersDeletes
      .reverse()
      .map(({ objectRef, requestReceivedTimestamp }) => [objectRef.name, requestReceivedTimestamp]),
  );
  // Each request uses up one attempt.
  const recordedAt = new Map();
  for (const { target, at } of attempts) {
    const key = `${target.uid}@${target.resourceVersion}`;
    recordedAt.set(key, [...(recordedAt.get(key) ?? []), at]);
  }
  const faults = {
    'wrong deletions': [],
    'requests without a record': [],
    'orphans left': orphansAmong(final).map(({ metadata }) => metadata.name),
  };

  const requests = answered.filter(({ user }) => user.username === SEXTON_USER);
  for (const { verb, objectRef, requestObject, responseStatus, requestReceivedTimestamp: at } of requests) {
    // One that was turned away at the door, as by a server that is starting, is logged without its body.
    if (!requestObject && responseStatus.code >= 400) continue;
    const { uid, resourceVersion } = requestObject?.preconditions ?? {};
    const key = `${uid}@${resourceVersion}`;
    if (verb !== 'delete' || !(recordedAt.get(key)?.shift() <= new Date(at)))
      faults['requests without a record'].push(`${verb} ${objectRef.name}`);
    const object = versions.get(key);
    if (responseStatus.code !== 200 || !object) continue;
    const wasOrphan = askedToGoAt.get(object.metadata.annotations[MARKS.triggerName]) <= at;
    const tookKept = Date.parse(at) - shieldedAtMs.get(uid) > UNNOTICED_MS;
    if (!wasOrphan || isKept(object) || tookKept) faults['wrong deletions'].push(objectRef.name);
  }

  // A kill can lose the audit event of a delete that landed. What it took would still be missing.
  const present = new Set(final.downstreams.map(({ metadata }) => metadata.uid));
  const lastVersions = [...new Map(written.map((object) => [object.metadata.uid, object])).values()];
  const missing = lastVersions.filter(({ metadata }) => !present.has(metadata.uid));
  const dueToGo = new Set(orphansAmong({ triggers: final.triggers, downstreams: missing }));
  faults['wrong deletions'].push(
    ...missing.filter((object) => !dueToGo.has(object)).map(({ metadata }) => metadata.name),
  );

  const answers = Object.fromEntries(
    [200, 404, 409].map((code) => [
      code,
      requests.filter(({ responseStatus }) => responseStatus.code === code).length,
    ]),
  );
  const created = answered.filter(
    ({ verb, responseStatus }) => verb === 'create' && responseStatus.code === 201,
  ).length;
  return { faults, answers, created, shielded: shieldedAtMs.size };
}
