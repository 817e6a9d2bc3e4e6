const BATCH = 2000;

function configMap(uid, name, resourceVersion, owners = []) {
  const identity = { kind: 'ConfigMap', namespace: 'shop', name, uid };
  const facts = {
    createdAt: null,
    terminating: false,
    finalizers: [],
    owners,
    implicitOwner: null,
    keptBy: null,
    partOf: null,
    redacted: [],
  };
  const bodyAt = (version) => JSON.stringify({ metadata: { name, resourceVersion: String(version) } });
  return {
    appear: (log) => log.add({ type: 'observed', ...identity, resourceVersion: '1', ...facts }, bodyAt(1)),
    go: (log) =>
      log.add({ type: 'gone', ...identity, evidence: 'event', notBefore: null }, bodyAt(resourceVersion)),
  };
}

/** Made-up records of deletions that stand alone, and after them of the owner `hub` and its dependents. */
export async function crowd(store, { alone, dependents }) {
  const owners = [{ kind: 'ConfigMap', name: 'hub', uid: 'hub', controller: false }];
  const objects = [
    ...Array.from({ length: alone }, (_, index) => configMap(`a${index}`, `alone-${index}`, 2)),
    configMap('hub', 'hub', 3),
    ...Array.from({ length: dependents }, (_, index) =>
      configMap(`d${index}`, `spoke-${index}`, 4 + index, owners),
    ),
  ];
  for (const step of ['appear', 'go'])
    for (let start = 0; start < objects.length; start += BATCH)
      await store.append((log) => objects.slice(start, start + BATCH).map((object) => object[step](log)));
}
