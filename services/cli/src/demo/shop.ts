import { configMapsIn, deploymentsIn, type Send } from './stage.ts';

const SHOP = 'shop';
const CORE = `/api/v1/namespaces/${SHOP}`;

/** A namespace with some leftovers in it. */
export async function openShop(send: Send): Promise<void> {
  const labels = { app: 'web' };
  const container = { name: 'web', image: 'web:1', envFrom: [{ configMapRef: { name: 'settings' } }] };
  await send('POST', '/api/v1/namespaces', { metadata: { name: SHOP } });
  await Promise.all([
    send('POST', configMapsIn(SHOP), {
      metadata: { name: 'settings' },
      data: { currency: 'EUR', pageSize: '20' },
    }),
    send('POST', configMapsIn(SHOP), { metadata: { name: 'summer-sale' }, data: { discount: '20%' } }),
    send('POST', configMapsIn(SHOP), { metadata: { name: 'feature-flags' }, data: { newSearch: 'on' } }),
    send('POST', deploymentsIn(SHOP), {
      metadata: { name: 'web' },
      spec: {
        replicas: 1,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [container] } },
      },
    }),
    send('POST', `${CORE}/persistentvolumeclaims`, {
      metadata: { name: 'old-uploads' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '5Gi' } } },
    }),
    send('POST', `/apis/networking.k8s.io/v1/namespaces/${SHOP}/ingresses`, {
      metadata: { name: 'legacy' },
      spec: { defaultBackend: { service: { name: 'legacy-web', port: { number: 80 } } } },
    }),
  ]);
}

/** Something for `changes` to show, and for `restore` to bring back. */
export async function editShop(send: Send): Promise<void> {
  await send('PATCH', `${configMapsIn(SHOP)}/settings?fieldManager=kubectl-edit`, {
    data: { pageSize: '50' },
  });
  await send('PATCH', `${deploymentsIn(SHOP)}/web?fieldManager=kubectl-scale`, { spec: { replicas: 2 } });
  await send('DELETE', `${configMapsIn(SHOP)}/feature-flags`);
}
