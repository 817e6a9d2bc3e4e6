import type { Discovery } from '@sexton/engine';
import { type Failure, joinKind, type KindInfo, serverVersion, sortedBy } from '@sexton/model';
import pLimit from 'p-limit';
import { z } from 'zod';
import { isSuccess, toFailure } from './reply.ts';
import type { Transport } from './transport.ts';

const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join(',');

const names = z.array(z.string()).nullish();

const aggregatedResource = z.object({
  resource: z.string(),
  singularResource: z.string().optional(),
  responseKind: z.object({ kind: z.string() }).nullish(),
  scope: z.string(),
  verbs: names,
  shortNames: names,
  categories: names,
});
const aggregatedVersion = z.object({
  version: z.string(),
  freshness: z.string().optional(),
  resources: z.array(aggregatedResource).nullish(),
});
const aggregatedGroup = z.object({
  metadata: z.object({ name: z.string().default('') }).prefault({}),
  versions: z.array(aggregatedVersion).default([]),
});
const aggregated = z.object({ kind: z.literal('APIGroupDiscoveryList'), items: z.array(aggregatedGroup) });

const version = z.object({ version: z.string() });
const root = z.union([
  aggregated,
  z.object({ kind: z.literal('APIVersions'), versions: z.array(z.string()) }),
  z.object({
    kind: z.literal('APIGroupList'),
    groups: z.array(
      z.object({ name: z.string(), versions: z.array(version), preferredVersion: version.optional() }),
    ),
  }),
]);

const listedResource = z.object({
  name: z.string(),
  singularName: z.string().optional(),
  kind: z.string(),
  namespaced: z.boolean(),
  verbs: names,
  shortNames: names,
  categories: names,
});
const resourceList = z.object({ resources: z.array(listedResource).nullable() });

type GroupVersion = { readonly group: string } & (
  | { readonly kinds: KindInfo[] }
  | { readonly message: string }
);
type Fetch = <T>(
  path: string,
  schema: z.ZodType<T>,
  accept?: string,
) => Promise<{ type: 'ok'; data: T } | Failure>;

/** Every kind, in its most preferred version: in three requests, or one for each group on an older server. */
export async function discover(transport: Transport, signal: AbortSignal): Promise<Discovery | Failure> {
  const requests = pLimit(8);
  const fetch: Fetch = (path, schema, accept) =>
    requests(async () => {
      const reply = await transport.send({ path, accept, silenceMs: 15_000, signal });
      if (reply.type === 'failed') return reply;
      const parsed = schema.safeParse(reply.json);
      return isSuccess(reply) && parsed.success ? { type: 'ok', data: parsed.data } : toFailure(reply);
    });

  const found: GroupVersion[] = [];
  for (const path of ['/api', '/apis']) {
    const reply = await fetch(path, root, `${AGGREGATED},application/json`);
    if (reply.type === 'failed') return reply;
    found.push(...(await groupVersionsOf(reply.data, fetch)));
  }
  const kinds = new Map<string, KindInfo>();
  const failures = new Map<string, { group: string; message: string }>();
  for (const each of found) {
    if ('message' in each) failures.set(each.group, each);
    // If a kind has two resources, as OpenShift's Template does, the watchable one is used.
    else
      for (const info of each.kinds)
        if (!kinds.get(info.kind)?.verbs.includes('watch')) kinds.set(info.kind, info);
  }
  const inOrder = sortedBy(failures.values(), ({ group }) => group);
  const said = await fetch('/version', serverVersion);
  const version = said.type === 'ok' ? said.data : undefined;
  return { type: 'discovered', kinds: [...kinds.values()], failures: inOrder, version };
}

async function groupVersionsOf(document: z.infer<typeof root>, fetch: Fetch): Promise<GroupVersion[]> {
  if (document.kind === 'APIGroupDiscoveryList') return fromAggregated(document);
  if (document.kind === 'APIVersions')
    return Promise.all(document.versions.map((each) => fetchOne('', each, fetch)));
  return Promise.all(
    document.groups.flatMap(({ name, versions, preferredVersion }) => {
      const preferredFirst = new Set([preferredVersion ?? [], versions].flat().map((each) => each.version));
      return [...preferredFirst].map((each) => fetchOne(name, each, fetch));
    }),
  );
}

function fromAggregated({ items }: z.infer<typeof aggregated>): GroupVersion[] {
  return items.flatMap(({ metadata: { name: group }, versions }) =>
    versions.map(({ version, freshness, resources }): GroupVersion => {
      if (freshness === 'Stale')
        return { group, message: `The server behind ${group}/${version} does not answer.` };
      const kinds = (resources ?? []).flatMap(
        ({ resource: name, singularResource, responseKind, scope, ...rest }) => {
          const resource = {
            ...rest,
            name,
            singularName: singularResource,
            namespaced: scope === 'Namespaced',
          };
          return responseKind?.kind ? toInfo(group, version, { ...resource, kind: responseKind.kind }) : [];
        },
      );
      return { group, kinds };
    }),
  );
}

async function fetchOne(group: string, version: string, fetch: Fetch): Promise<GroupVersion> {
  const reply = await fetch(group === '' ? `/api/${version}` : `/apis/${group}/${version}`, resourceList);
  if (reply.type === 'failed') return { group, message: reply.message };
  const resources = (reply.data.resources ?? []).filter(({ name }) => !name.includes('/'));
  return { group, kinds: resources.map((resource) => toInfo(group, version, resource)) };
}

function toInfo(group: string, version: string, resource: z.infer<typeof listedResource>): KindInfo {
  const { name, singularName, kind, namespaced, verbs, shortNames, categories } = resource;
  // A CRD's singular name can differ from its kind in lower case. It then counts as another short name.
  const otherSingular = singularName && singularName !== kind.toLowerCase() ? [singularName] : [];
  const names = [...(shortNames ?? []), ...otherSingular].sort();
  return {
    kind: joinKind(kind, group),
    version,
    plural: name,
    namespaced,
    verbs: (verbs ?? []).toSorted(),
    shortNames: names,
    categories: (categories ?? []).toSorted(),
  };
}
