import {
  dig,
  digList,
  digText,
  isClusterMade,
  isJsonObject,
  type JsonObject,
  MARKS,
  type Operation,
  pointerTo,
} from '@sexton/model';
import { annotations, type KindRestore } from '../kind-restore.ts';

const isToken = (secret: JsonObject): boolean => secret.type === 'kubernetes.io/service-account-token';

export const SECRET: KindRestore = {
  // Kubernetes deletes a token whose ServiceAccount does not exist.
  stage: 'storage, Secrets and Services',
  holdsState: true,
  // The old token names the old ServiceAccount's uid, so the API server would refuse it.
  serverSet: (body) =>
    isToken(body)
      ? [
          ...['token', 'ca.crt', 'namespace'].map((key) => ['data', key]),
          ...annotations('kubernetes.io/service-account.uid'),
        ]
      : [],
  adapt: (manifest) =>
    isToken(manifest)
      ? {
          notes: [
            { code: 'new-token', message: 'It gets a new token. Give that to whatever had the old one.' },
          ],
        }
      : {},
  obstacle: (live) =>
    isToken(live) && !dig(live, 'data', 'token') ? 'Kubernetes has not issued its token.' : undefined,
};

export const SERVICE_ACCOUNT: KindRestore = {
  isRemade: (past) => (isClusterMade(past) ? additionsTo({}, past.body).length === 0 : undefined),
  isMadeAnew: isClusterMade,
  adapt: (_manifest, past) => ({
    notes: isClusterMade(past)
      ? [
          {
            code: 'made-anew',
            message: 'Kubernetes makes it anew. --apply then adds what it had, such as its pull secrets.',
          },
        ]
      : [],
  }),
  amendments: [
    {
      operations: (live, planned) => (isClusterMade(planned) ? additionsTo(live, planned.manifest) : []),
      unmet: 'it lacks its pull secrets and annotations',
    },
  ],
};

/** Adds what the old account had and the new one lacks, and changes nothing that the new one has. */
function additionsTo(live: JsonObject, old: JsonObject): Operation[] {
  const add = (path: string, value: JsonObject[string]): Operation => ({ op: 'add', path, value });
  const entries = ['labels', 'annotations'].flatMap((field) => {
    const [had, has] = [dig(old, 'metadata', field), dig(live, 'metadata', field)];
    const lacking = Object.entries(isJsonObject(had) ? had : {}).filter(
      ([key]) => key !== MARKS.creation && dig(has, key) === undefined,
    );
    if (has || lacking.length === 0)
      return lacking.map(([key, value]) => add(pointerTo(`/metadata/${field}`, key), value));
    return add(`/metadata/${field}`, Object.fromEntries(lacking));
  });
  const lists = ['imagePullSecrets', 'secrets'].flatMap((field) => {
    const names = new Set(digList(live, field).map((each) => digText(each, 'name')));
    const lacking = digList(old, field).filter((each) => {
      const name = digText(each, 'name') ?? '';
      return !names.has(name) && !isClusterMade({ kind: 'Secret', namespace: '', name });
    });
    return lacking.length > 0 ? add(`/${field}`, [...digList(live, field), ...lacking]) : [];
  });
  const { automountServiceAccountToken: automount } = old;
  const isAutomountLacking = automount !== undefined && live.automountServiceAccountToken === undefined;
  return [
    ...entries,
    ...lists,
    ...(isAutomountLacking ? [add('/automountServiceAccountToken', automount)] : []),
  ];
}
