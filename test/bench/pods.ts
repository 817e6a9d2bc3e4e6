import { createHash } from 'node:crypto';

const WORKLOADS = 200;
const START_MS = Date.parse('2030-01-01T00:00:00Z');

const hex = (seed, length) => createHash('sha256').update(String(seed)).digest('hex').slice(0, length);
const uuid = (digits) => digits.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
const time = (seconds) => new Date(START_MS + seconds * 1000).toISOString().replace('.000', '');

/** The tree of field names that managedFields has for a value. */
const fieldsOf = (value) =>
  typeof value !== 'object'
    ? {}
    : Object.fromEntries(
        Object.entries(value).map(([key, each]) => [
          Array.isArray(value) ? `k:{"name":"${each.name ?? key}"}` : `f:${key}`,
          fieldsOf(each),
        ]),
      );

/** What the Pods of one Deployment share. Workloads differ in their containers, variables and mounts. */
const workloads = Array.from({ length: WORKLOADS }, (_, index) => {
  const [app, hash] = [`service-${hex(index, 6)}`, hex(`template${index}`, 10)];
  const probe = (path) => ({
    httpGet: { path, port: 8080, scheme: 'HTTP' },
    periodSeconds: 10,
    timeoutSeconds: 1,
    successThreshold: 1,
    failureThreshold: 3,
  });
  const containers = ['main', 'proxy', 'logs'].slice(0, 1 + (index % 3)).map((name) => ({
    name,
    image: `example.com/${app}/${name}:1.${index % 17}.${index % 7}`,
    imagePullPolicy: 'IfNotPresent',
    env: Array.from({ length: 3 + (index % 11) }, (_, each) => ({
      name: `SETTING_${hex(`${name}${each}`, 6).toUpperCase()}`,
      value: hex(`${app}${name}${each}`, 6 + each * 2),
    })),
    ports: [{ containerPort: 8080, name: 'http', protocol: 'TCP' }],
    resources: {
      requests: { cpu: `${50 + index}m`, memory: '128Mi' },
      limits: { memory: `${256 + index}Mi` },
    },
    livenessProbe: probe('/healthz'),
    readinessProbe: probe('/ready'),
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
    volumeMounts: [{ name: 'config', mountPath: '/etc/config', readOnly: true }],
  }));
  const spec = {
    containers,
    dnsPolicy: 'ClusterFirst',
    enableServiceLinks: true,
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    serviceAccountName: app,
    terminationGracePeriodSeconds: 30,
    tolerations: ['not-ready', 'unreachable'].map((key) => ({
      key: `node.kubernetes.io/${key}`,
      operator: 'Exists',
      effect: 'NoExecute',
      tolerationSeconds: 300,
    })),
    volumes: [{ name: 'config', configMap: { name: `${app}-config`, defaultMode: 420 } }],
  };
  const metadata = {
    namespace: `team-${index % 40}`,
    generateName: `${app}-${hash}-`,
    labels: { app, 'pod-template-hash': hash, team: `team-${index % 40}` },
    annotations: { 'checksum/config': hex(`config${index}`, 64), 'prometheus.io/scrape': 'true' },
    ownerReferences: [
      {
        apiVersion: 'apps/v1',
        kind: 'ReplicaSet',
        name: `${app}-${hash}`,
        uid: uuid(hex(`owner${index}`, 32)),
        controller: true,
        blockOwnerDeletion: true,
      },
    ],
  };
  const members = (value) => JSON.stringify(value).slice(1, -1);
  return {
    containers,
    prefix: metadata.generateName,
    metadata: members(metadata),
    spec: members(spec),
    fields: JSON.stringify(fieldsOf({ metadata, spec })),
  };
});

export function podName(index): string {
  return workloads[index % WORKLOADS].prefix + index.toString(36).padStart(5, '0');
}

/** A Pod as the API server sends it, after some status updates. Each flips its readiness, and every fifth is a restart. */
export function podText(index, updates, resourceVersion): string {
  const { containers, metadata, spec, fields } = workloads[index % WORKLOADS];
  const [digits, restarts] = [hex(index, 64), Math.floor(updates / 5)];
  const [bornAt, now, ready] = [time(index), time(index + updates * 47), updates % 2 === 0];
  const condition = (type, isFlipping) => ({
    type,
    status: !isFlipping || ready ? 'True' : 'False',
    lastProbeTime: null,
    lastTransitionTime: isFlipping ? now : bornAt,
  });
  const status = {
    phase: 'Running',
    conditions: [
      condition('Initialized', false),
      condition('Ready', true),
      condition('ContainersReady', true),
      condition('PodScheduled', false),
    ],
    hostIP: `10.0.${index % 97}.${index % 251}`,
    podIP: `10.${64 + ((index >> 16) % 64)}.${(index >> 8) % 256}.${index % 256}`,
    qosClass: 'Burstable',
    startTime: bornAt,
    containerStatuses: containers.map(({ name, image }, each) => ({
      name,
      image,
      imageID: `${image}@sha256:${digits}`,
      containerID: `containerd://${each === 0 ? hex(`${index}/${restarts}`, 64) : digits.slice(each) + digits.slice(0, each)}`,
      ready: each > 0 || ready,
      started: true,
      restartCount: each === 0 ? restarts : 0,
      state: { running: { startedAt: each === 0 ? time(index + restarts * 235) : bornAt } },
    })),
  };
  const manager = (name, at, owned) =>
    `{"manager":"${name}","operation":"Update","apiVersion":"v1","time":"${at}","fieldsType":"FieldsV1","fieldsV1":${owned}}`;
  const managedFields = [
    manager('kube-controller-manager', bornAt, fields),
    manager('kubelet', now, '{"f:status":{"f:conditions":{},"f:containerStatuses":{},"f:phase":{}}}'),
  ];
  return `{"kind":"Pod","apiVersion":"v1","metadata":{"name":"${podName(index)}","uid":"${uuid(digits)}","resourceVersion":"${resourceVersion}","creationTimestamp":"${bornAt}",${metadata},"managedFields":[${managedFields}]},"spec":{${spec},"nodeName":"node-${index % 97}"},"status":${JSON.stringify(status)}}`;
}
