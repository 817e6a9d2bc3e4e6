/** An audit event at the Metadata level, for a DELETE that succeeded. */
export function auditEvent(at, username, objectRef, more = {}) {
  return {
    kind: 'Event',
    auditID: `${username}-${at}`,
    stage: 'ResponseComplete',
    verb: 'delete',
    requestURI: '/',
    user: { username },
    objectRef: { resource: 'configmaps', namespace: 'apps', ...objectRef },
    responseStatus: { code: 200 },
    requestReceivedTimestamp: at,
    stageTimestamp: at,
    ...more,
  };
}
