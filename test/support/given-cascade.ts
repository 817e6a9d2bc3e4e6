import { extractDeletes } from '@sexton/queries';
import { rowOf } from '@sexton/state';
import { auditEvent } from './audit-events.ts';
import { GivenStore } from './given-store.ts';

const KINDS = ['Namespace', 'Deployment.apps', 'ReplicaSet.apps', 'Pod'];
export const [STOPPED_AT, RESTARTED_AT] = ['2030-01-01T00:00:00.000Z', '2030-01-01T00:10:00.000Z'];

/**
 * The Namespace `apps` with the Deployment `web`, its ReplicaSet `rs`, and the Pods `a` and `b`. Those are their
 * uids. A test records their deletions in any order, and gives each the version at which it really happened.
 */
export class GivenCascade extends GivenStore {
  constructor(nameOf = (uid: string) => uid) {
    super();
    this.watch(...KINDS).see('Namespace', { name: 'apps', uid: 'apps' });
    const see = (kind, uid, ownerKind?, owner?) =>
      this.see(kind, {
        ...{ namespace: 'apps', name: nameOf(uid), uid },
        ownerReferences: owner && [
          { apiVersion: 'apps/v1', kind: ownerKind, name: nameOf(owner), uid: owner },
        ],
      });
    see('Deployment.apps', 'web');
    see('ReplicaSet.apps', 'rs', 'Deployment', 'web');
    for (const uid of 'ab') see('Pod', uid, 'ReplicaSet', 'rs');
  }

  /** Ten minutes pass with no watcher, and then one starts. */
  restart() {
    this.after(600).record({ type: 'leader-elected', role: 'watcher' });
    for (const kind of KINDS) this.coverage(kind, 'syncing');
    return this;
  }

  caughtUp() {
    for (const kind of KINDS) this.coverage(kind, 'live', true);
    return this;
  }

  /** DELETED events, as uids with their versions. */
  events(versions: Record<string, number>) {
    for (const [uid, version] of Object.entries(versions))
      this.record(
        { ...this.#end(uid), evidence: 'event', notBefore: null },
        JSON.stringify({ metadata: { uid, resourceVersion: String(version) } }),
      );
    return this;
  }

  missing(...uids: string[]) {
    for (const uid of uids) this.record({ ...this.#end(uid), evidence: 'list', notBefore: STOPPED_AT });
    return this;
  }

  terminating(uid: string, version: number, finalizers = ['foregroundDeletion']) {
    const { metadata } = JSON.parse(rowOf(this.view, 'bodies', uid).body);
    const change = { resourceVersion: String(version), deletionTimestamp: this.now, finalizers };
    return this.see(rowOf(this.view, 'objects', uid).kind, { ...metadata, ...change });
  }

  audit(username: string, at: string, objectRef, more = {}) {
    const [request] = extractDeletes(auditEvent(at, username, objectRef, more)).requests;
    return this.record({ type: 'audit', ...request });
  }

  #end(uid: string) {
    const { kind, namespace, name } = rowOf(this.view, 'objects', uid);
    return { type: 'gone', kind, namespace, name, uid };
  }
}
