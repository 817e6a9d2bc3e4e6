import { restoreController } from '@sexton/controllers';
import {
  type Execution,
  type Executor,
  executeWithRetries,
  type ObjectFinder,
  type Retried,
} from '@sexton/engine';
import {
  CRD,
  canonicalJson,
  digText,
  type Failure,
  type JsonObject,
  type KindInfo,
  nameOf,
  type ObjectName,
  type Operation,
  type Person,
  type RestoreRequest,
  toBeCreated,
} from '@sexton/model';
import { type Entry, uidOf } from './entry.ts';

/** A CRD that has just been established takes a moment more to be served. */
const TRIES_WHILE_UNSERVED = 7;

const REPLACED: Failure = { type: 'failed', reason: 'contended', message: 'It has been deleted meanwhile.' };

/** What every step of one restore works with. */
export interface Run {
  readonly executor: Executor;
  readonly finder: ObjectFinder;
  readonly by: Person;
  readonly signal: AbortSignal;
  /** By the uid of the deleted object. */
  readonly entries: ReadonlyMap<string, Entry>;
}

export interface Patch {
  readonly name: ObjectName;
  /** It is asked again if the object has changed. */
  operations(live: JsonObject): Operation[];
  readonly subresource?: 'status' | undefined;
}

export function sendCreate(
  run: Run,
  entry: Entry,
  info: KindInfo,
  { manifest, manager }: { readonly manifest: JsonObject; readonly manager: string | undefined },
): Promise<Retried> {
  const { opened, sealed, needs } = entry.item;
  const write = {
    effect: 'create',
    target: toBeCreated(entry),
    manifest: canonicalJson(manifest),
    ...(manager !== undefined && { manager }),
    ...(opened && sealed && { sealed: sealed.position }),
  } as const;
  const isJustDefined = needs.some((uid) => run.entries.get(uid)?.kind === CRD);
  return executeWithRetries(run.executor, restoreController, requestOf(run, entry, write), {
    signal: run.signal,
    opened,
    reader: { kindOf: () => info },
    isPassing: ({ reason }, tries) =>
      isJustDefined && reason === 'not-served' && tries < TRIES_WHILE_UNSERVED,
  });
}

/** Gives the object as it is afterwards, and why it was not patched if that was needed and failed. */
export async function sendPatch(
  run: Run,
  entry: Entry,
  found: JsonObject,
  { name, operations, subresource }: Patch,
): Promise<{ readonly live: JsonObject; readonly failure?: string }> {
  const { executor, finder, signal } = run;
  let live = found;
  if (operations(live).length === 0) return { live };
  const request = (): RestoreRequest => {
    const resourceVersion = digText(live, 'metadata', 'resourceVersion') ?? '';
    const target = { ...nameOf(name), uid: uidOf(live) ?? '', resourceVersion };
    const patch = canonicalJson(operations(live) as never);
    return requestOf(run, entry, { effect: 'patch', target, patch, ...(subresource && { subresource }) });
  };
  const execution = await executeWithRetries(executor, restoreController, request(), {
    signal,
    reader: {
      kindOf: (_view, kind) => finder.infoOf(kind),
      async reread() {
        const read = await finder.find(name, signal);
        if (read.type === 'failed') return read;
        if (read.type === 'absent' || uidOf(read.object) !== uidOf(found)) return REPLACED;
        live = read.object;
        return request;
      },
    },
  });
  if (execution.type === 'nothing-to-do') return { live };
  if (execution.type === 'sent' && execution.reply.type === 'done') return { live: execution.reply.object };
  return { live, failure: causeOf(execution, entry) };
}

function requestOf(
  { by }: Run,
  { uid, item: { source } }: Entry,
  write: RestoreRequest['write'],
): RestoreRequest {
  return { uid, by, source, write };
}

export const INTERRUPTED = 'The command was interrupted.';

/** Why a write was not carried out. */
export function causeOf(execution: Execution, { item }: Pick<Entry, 'item'>): string {
  if (execution.type === 'held') return execution.verdict.detail;
  if (execution.type === 'later' && execution.gate) return execution.gate.detail;
  if (execution.type === 'unreadable') return execution.failure.message;
  if (execution.type !== 'sent' || execution.reply.type !== 'failed') return INTERRUPTED;
  const { reason, message } = execution.reply;
  // A webhook can quote the values that it refuses. What the log has withheld must not reach a CI job's output either.
  return item.opened && execution.outcome.failure?.message !== message
    ? `The request failed (${reason}). The server's message is withheld, as it may quote secret values. To see it, leave out --apply and pipe the manifest to "kubectl create --dry-run=server -f -".`
    : message;
}
