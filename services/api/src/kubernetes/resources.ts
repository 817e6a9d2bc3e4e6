import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { apiVersionOf, type JsonObject, joinKind, Problem, splitKind, stringifyJson } from '@sexton/model';
import type { Queries } from '@sexton/protocol';
import type { Caveats, PastCluster, PastObjects } from '@sexton/queries';
import { type Presentation, presentList, presentObject } from './representation.ts';
import type { ResourcePath } from './request-path.ts';

/** A list with no limit is held in memory, and sent as one text. */
const MAX_UNPAGED = 20_000;
const MAX_PAGE = 5000;
const MAX_WATCH_SECONDS = 3600;

/** One request to read a kind, at the time that `cluster` stands for. */
export interface Reading extends ResourcePath {
  readonly queries: Pick<Queries, 'objects'>;
  readonly cluster: PastCluster;
  readonly parameters: URLSearchParams;
  readonly accept: string;
  warn(notes: Caveats): void;
}

export async function getObject(reading: Reading): Promise<object> {
  const { items, columns } = await readPages(reading, 1);
  const [object] = items as JsonObject[];
  const { info, name } = reading;
  if (object) return presentObject(object, presentationOf(reading, columns));
  throw new Problem('not-found', `${joinKind(info.plural, splitKind(info.kind).group)} "${name}" not found`);
}

export async function listObjects(reading: Reading): Promise<object> {
  const { cluster, parameters } = reading;
  const limit = Number(parameters.get('limit') || 0);
  if (!Number.isInteger(limit) || limit < 0) throw new Problem('input', 'The limit must be a whole number.');
  const { items, next, columns } = await readPages(reading, Math.min(limit, MAX_PAGE) || MAX_UNPAGED);
  if (next && !limit)
    throw new Problem('input', `There are over ${MAX_UNPAGED} objects. Ask for them a page at a time.`);
  const metadata = {
    resourceVersion: String(cluster.position),
    ...(next && { continue: `${cluster.position}.${next}` }),
  };
  return presentList(items as JsonObject[], metadata, presentationOf(reading, columns));
}

/** The position that a `continue` token belongs to. A time such as `10m` moves on between two pages, and the list must not. */
export function positionIn(token: string | null): string | undefined {
  if (!token) return undefined;
  const [, position] = /^(\d+)\.\d+$/.exec(token) ?? [];
  if (!position) throw new Problem('input', 'The continue token is not one that this server gave.');
  return position;
}

/** Sends the objects if the client has not listed them, and then nothing, as the past does not change. */
export async function watchObjects(reading: Reading, begin: () => ServerResponse): Promise<void> {
  const { parameters, cluster, info } = reading;
  const wantsBookmark = parameters.get('sendInitialEvents') === 'true';
  const wantsObjects = wantsBookmark || ['', '0'].includes(parameters.get('resourceVersion') ?? '');
  // Even a watch that sends nothing must fail for a kind that the log cannot show.
  let page = await readPages(reading, wantsObjects ? MAX_PAGE : 1);
  const response = begin();
  const closed = new AbortController();
  response.on('close', () => closed.abort()).flushHeaders();
  const send = async (type: string, object: object): Promise<unknown> =>
    response.write(`${stringifyJson({ type, object })}\n`) || once(response, 'drain', closed);
  try {
    for (let hasMore = wantsObjects; hasMore; ) {
      for (const object of page.items)
        await send('ADDED', presentObject(object as JsonObject, presentationOf(reading, page.columns)));
      hasMore = page.next !== null;
      if (page.next) page = await readPages(reading, MAX_PAGE, page.next);
    }
    const metadata = {
      resourceVersion: String(cluster.position),
      annotations: { 'k8s.io/initial-events-end': 'true' },
    };
    const bookmark = { kind: splitKind(info.kind).name, apiVersion: apiVersionOf(info), metadata };
    if (wantsBookmark) await send('BOOKMARK', presentObject(bookmark, presentationOf(reading, page.columns)));
    const seconds = Math.min(
      Number(parameters.get('timeoutSeconds')) || MAX_WATCH_SECONDS,
      MAX_WATCH_SECONDS,
    );
    await sleep(1000 * seconds, null, closed);
    response.end();
  } catch {
    // The client has left, or the store has. Either way the client lists again.
    response.destroy();
  }
}

async function readPages(
  { queries, cluster, info, namespace, name, parameters, warn }: Reading,
  limit: number,
  from = parameters.get('continue')?.split('.')[1],
): Promise<Omit<PastObjects, 'unseen'>> {
  const [labelSelector, fieldSelector] = ['labelSelector', 'fieldSelector'].map(
    (key) => parameters.get(key) || undefined,
  );
  const query = {
    at: String(cluster.position),
    kind: info.kind,
    namespace,
    name,
    labelSelector,
    fieldSelector,
  };
  const items: PastObjects['items'] = [];
  for (let cursor = from; ; ) {
    const page = await queries.objects({ ...query, cursor, limit: limit - items.length });
    items.push(...page.items);
    warn(page.unseen);
    if (page.next === null || items.length === limit) return { ...page, items };
    cursor = page.next;
  }
}

function presentationOf(
  { info, accept, parameters, cluster }: Reading,
  columns: PastObjects['columns'],
): Presentation {
  const includeObject = parameters.get('includeObject') ?? undefined;
  return { info, accept, includeObject, at: cluster.at, printerColumns: columns as JsonObject[] };
}
