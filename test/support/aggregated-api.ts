import { once } from 'node:events';
import { createServer } from 'node:https';
import { onTestFinished } from 'vitest';
import { selfSigned } from './certificate.ts';
import { statusBody } from './fault-proxy.ts';

const VERBS = ['get', 'list', 'watch', 'delete'];
const pluralOf = (kind) => `${kind.toLowerCase()}s`;

/**
 * An extension API server on loopback, behind the real API server. It serves what a test puts in `objects`,
 * however that bends the conventions. `kinds` says of each whether it is namespaced, and its lists have a version.
 */
export async function startAggregatedApi({ kube, home, owners }, group, kinds) {
  const api = { objects: new Set<object>(), unlisted: new Set<object>(), writes: [] };
  const apiVersion = `${group}/v1`;
  const watches = new Set();
  let version = 1;

  const server = createServer(selfSigned(home), ({ method, url }, response) => {
    const reply = (status, body) =>
      response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
    const { pathname, searchParams } = new URL(url, 'https://localhost');
    if (method !== 'GET') api.writes.push(`${method} ${pathname}`);
    if (pathname === `/apis/${apiVersion}`) {
      const resources = Object.entries(kinds).map(([kind, { namespaced }]) => ({
        name: pluralOf(kind),
        singularName: '',
        kind,
        namespaced,
        verbs: VERBS,
      }));
      return reply(200, { kind: 'APIResourceList', apiVersion: 'v1', groupVersion: apiVersion, resources });
    }
    const [, namespace, plural, name] =
      /^\/apis\/[^/]+\/v1\/(?:namespaces\/([^/]+)\/)?([^/]+)(?:\/([^/]+))?$/.exec(pathname) ?? [];
    const kind = Object.keys(kinds).find((each) => pluralOf(each) === plural);
    if (!kind) return reply(404, statusBody(404, 'NotFound'));
    const all = [...api.objects].filter(
      (each) => each.kind === kind && (!namespace || each.metadata.namespace === namespace),
    );
    if (name) {
      const object = all.find(({ metadata }) => metadata.name === name);
      return object
        ? reply(200, object)
        : reply(404, statusBody(404, 'NotFound', 'not found', { name, group, kind: plural }));
    }
    if (searchParams.has('watch')) {
      const watch = { kind, response, from: Number(searchParams.get('resourceVersion')) };
      response.writeHead(200, { 'Content-Type': 'application/json' }).flushHeaders();
      const timer = setTimeout(() => response.end(), Number(searchParams.get('timeoutSeconds')) * 1000);
      response.on('close', () => watches.delete(watch) && clearTimeout(timer));
      watches.add(watch);
      return flush();
    }
    const metadata = kinds[kind].hasListVersion ? { resourceVersion: String(version) } : {};
    reply(200, {
      kind: `${kind}List`,
      apiVersion,
      metadata,
      items: all.filter((each) => !api.unlisted.has(each)),
    });
  });

  const events = [];
  function flush() {
    for (const watch of watches) {
      for (const event of events.filter(({ at, object }) => at > watch.from && object.kind === watch.kind))
        if (!watch.response.writableEnded) watch.response.write(`${JSON.stringify(event)}\n`);
      watch.from = version;
    }
  }
  function change(type, object) {
    version += 1;
    const metadata = { ...object.metadata, resourceVersion: String(version) };
    if (kinds[object.kind].hasListVersion) object.metadata = metadata;
    events.push({ type, object: { ...object, metadata }, at: version });
    flush();
    return object;
  }

  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await kube.create(
    'Service',
    { namespace: owners, name: 'api' },
    { spec: { type: 'ExternalName', externalName: '127.0.0.1' } },
  );
  const spec = {
    group,
    version: 'v1',
    service: { namespace: owners, name: 'api', port },
    insecureSkipTLSVerify: true,
    groupPriorityMinimum: 100,
    versionPriority: 1,
  };
  const service = await kube.create('APIService', { name: `v1.${group}` }, { spec });
  onTestFinished(async () => {
    await kube.remove(service);
    server.close().closeAllConnections();
  });

  return Object.assign(api, {
    add(kind, metadata) {
      const object = { apiVersion, kind, metadata };
      api.objects.add(object);
      return change('ADDED', object);
    },
    remove(object) {
      api.objects.delete(object);
      change('DELETED', object);
    },
  });
}
