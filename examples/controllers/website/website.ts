// Keeps a Deployment, a Service and a DNS record for each Website, and says in its status how they stand.
import { defineController } from 'kube-sexton';
import { dnsRecord } from './dns-record.js';

declare module 'kube-sexton' {
  interface Kinds {
    'Website.example.com': {
      spec: { host: string; image: string; replicas?: number };
      status?: { url?: string; ready: boolean; observedGeneration?: number };
    };
  }
}

export default defineController({
  name: 'website',
  for: { kinds: ['Website.example.com'] },
  mode: 'Enforce',
  makes: ['Deployment.apps', 'Service'],
  reads: [],
  resources: [dnsRecord],
  reconcile({ metadata: { name, namespace, generation }, spec }, context) {
    const { host, image, replicas = 1 } = spec;
    const labels = { app: name };
    const record = context.result(dnsRecord, 'main');
    const readyReplicas = context.get('Deployment.apps', name)?.status?.readyReplicas ?? 0;
    return {
      objects: [
        {
          apiVersion: 'apps/v1',
          kind: 'Deployment',
          metadata: { name },
          spec: {
            replicas,
            selector: { matchLabels: labels },
            template: { metadata: { labels }, spec: { containers: [{ name: 'web', image }] } },
          },
        },
        {
          apiVersion: 'v1',
          kind: 'Service',
          metadata: { name },
          spec: { selector: labels, ports: [{ name: 'http', port: 80 }] },
        },
      ],
      resources: { main: dnsRecord({ host, target: `${name}.${namespace}.svc` }) },
      status: {
        url: record && `http://${record.host}`,
        ready: record !== undefined && readyReplicas >= replicas,
        observedGeneration: generation,
      },
    };
  },
});
