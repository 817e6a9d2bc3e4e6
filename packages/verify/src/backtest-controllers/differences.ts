import {
  describeObject,
  type Identity,
  type Instant,
  type JsonObject,
  kindOf,
  NAMESPACE,
  parseJson,
  type ReconcileOutput,
  sameJson,
  toYaml,
} from '@sexton/model';
import { diffOf, toRef } from '@sexton/queries';
import { kindNamed, type Row, type View } from '@sexton/state';
import type { ControllerDifference } from './report.ts';

export const MAX_DIFFERENCES = 10_000;

/** What some code last came to for a trigger. Undefined if it does not match it. */
export type Run = Pick<Row<'reconciliations'>, 'reason' | 'detail' | 'output' | 'time'> | undefined;

type Found = Pick<ControllerDifference, 'subject' | 'change' | 'detail' | 'diff'>;
type Moment = { readonly at: Instant; readonly position: number };

/** Gathers the differences over time. One that comes, goes and comes again is listed once. */
export class Differences {
  isTruncated = false;
  #count = 0;
  readonly #byTrigger = new Map<string, Map<string, { first: Found; item: ControllerDifference }>>();

  get items(): ControllerDifference[] {
    const all = [...this.#byTrigger.values()].flatMap((own) => [...own.values()]);
    return all.map(({ item }) => item).sort((a, b) => a.position - b.position);
  }

  compare(
    view: View,
    controller: string,
    trigger: Identity,
    [old, fresh]: readonly [Run, Run],
    moment: Moment,
  ): void {
    const key = `${trigger.uid}/${controller}`;
    const known = this.#byTrigger.get(key) ?? new Map<string, { first: Found; item: ControllerDifference }>();
    const current = new Map(
      between(view, trigger, old, fresh).map((each) => [`${each.change} ${each.subject}`, each]),
    );
    for (const [id, { first, item }] of known)
      if (!current.has(id) && item.until === null)
        known.set(id, { first, item: { ...item, ...first, until: moment.at } });
    for (const [id, found] of current) {
      const earlier = known.get(id);
      if (!earlier && this.#count === MAX_DIFFERENCES) {
        this.isTruncated = true;
        continue;
      }
      this.#count += earlier ? 0 : 1;
      const about = earlier?.item ?? { controller, trigger: toRef(trigger), ...moment };
      known.set(id, { first: earlier?.first ?? found, item: { ...about, ...found, until: null } });
    }
    if (known.size > 0) this.#byTrigger.set(key, known);
  }
}

function between(view: View, trigger: Identity, old: Run, fresh: Run): Found[] {
  const [oldFailed, freshFailed] = [old?.output === null, fresh?.output === null];
  if (oldFailed && freshFailed) return [];
  if (oldFailed || freshFailed) {
    const detail = (freshFailed ? fresh : old)?.detail ?? null;
    return [{ subject: 'reconcile', change: freshFailed ? 'fail' : 'recover', detail, diff: [] }];
  }
  if (old?.output === fresh?.output) return [];
  const [before, after] = [partsOf(view, trigger, old), partsOf(view, trigger, fresh)];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((subject): Found[] => {
    const [was, is] = [before.get(subject), after.get(subject)];
    if (sameJson(was, is)) return [];
    const { diff } = diffOf(was ? toYaml(was) : '', is ? toYaml(is) : '');
    const change = was && is ? 'update' : is ? 'create' : 'delete';
    return [{ subject, change: subject === 'status' ? 'update' : change, detail: null, diff }];
  });
}

/** Each object, each resource and the status, under its name. To spell out a namespace that was implied changes nothing. */
function partsOf(view: View, trigger: Identity, run: Run): Map<string, JsonObject> {
  const output = parseJson(run?.output ?? 'null') as ReconcileOutput | null;
  const home = trigger.kind === NAMESPACE ? trigger.name : trigger.namespace;
  const parts = new Map<string, JsonObject>();
  for (const object of output?.objects ?? []) {
    const kind = kindOf(object.apiVersion, object.kind);
    const { namespace: given = home, ...metadata } = object.metadata;
    const namespace = kindNamed(view, kind)?.namespaced === false ? '' : given;
    parts.set(describeObject({ kind, namespace, name: metadata.name }), {
      ...object,
      metadata,
    } as JsonObject);
  }
  for (const [name, { resource, input }] of Object.entries(output?.resources ?? {}))
    parts.set(`${resource} ${name}`, { input });
  if (output?.status) parts.set('status', { status: output.status });
  return parts;
}
