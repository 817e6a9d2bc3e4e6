import type { ReconcileContext } from '@sexton/engine';
import {
  type ContextRead,
  canonicalJson,
  externalNameOf,
  type Instant,
  type JsonObject,
  NAMESPACE,
  resolveKind,
  selector,
} from '@sexton/model';
import { deleteAttemptOn, type Row, rowOf, type View, WHOLE } from '@sexton/state';
import { z } from 'zod';
import { answerTo } from '../desired-state/inputs.ts';

const MAX_READS = 1000;
const EVERY_NAMESPACE = '*';

const text = z.string().min(1).max(317);
const getArguments = z.object({
  kind: text,
  name: text,
  options: z.strictObject({ namespace: text.optional() }).default({}),
});
const listArguments = z.object({
  kind: text,
  options: z.strictObject({ namespace: text.optional(), selector: selector.optional() }).default({}),
});
const resultArguments = z.object({ resource: text, name: text });

/** Answers the reads of one run of `reconcile` from the log, and notes them. */
export class Reads {
  /** Why a read had no answer. It counts even if the code catches the error, as unknown is not absent. */
  unreadable: string | undefined;
  readonly #view: View;
  readonly #rule: string;
  readonly #trigger: Row<'objects'>;
  readonly #answers = new Map<string, readonly [ContextRead, ReturnType<typeof answerTo>]>();

  constructor(view: View, rule: string, trigger: Row<'objects'>) {
    this.#view = view;
    this.#rule = rule;
    this.#trigger = trigger;
  }

  get made(): ContextRead[] {
    return [...this.#answers.values()].map(([read]) => read);
  }

  /** Each call gives copies, so the code cannot change what the log holds. */
  argumentsAt(time: Instant): [JsonObject, ReconcileContext] {
    const context: ReconcileContext = {
      now: new Date(time),
      get: (kind, name, options) => {
        const given = checked('get', getArguments, { kind, name, options });
        if (given.options.namespace === EVERY_NAMESPACE) throw new Error('context.get needs one namespace.');
        const read = {
          ...this.#scope(given.kind, given.options.namespace),
          name: given.name,
          selector: null,
        };
        return this.#find(read).map(this.#copyOf)[0];
      },
      list: (kind, options) => {
        const given = checked('list', listArguments, { kind, options });
        const { namespace, selector = null } = given.options;
        return this.#find({ ...this.#scope(given.kind, namespace), name: '', selector }).map(this.#copyOf);
      },
      result: (resource, name) => {
        const given = checked('result', resultArguments, { resource: Object(resource).name, name });
        const address = externalNameOf(this.#rule, this.#trigger, given.name, given.resource);
        const own = this.#find({ ...address, selector: null }).find(this.#isOwn);
        return own && Object(this.#copyOf(own).status).confirmed?.result;
      },
    };
    return [this.#copyOf(this.#trigger), context];
  }

  readonly #copyOf = ({ uid }: Row<'objects'>): JsonObject =>
    JSON.parse(rowOf(this.#view, 'bodies', uid)?.body ?? '{}');

  readonly #isOwn = ({ uid }: Row<'objects'>): boolean =>
    rowOf(this.#view, 'generated', uid)?.triggerUid === this.#trigger.uid &&
    !deleteAttemptOn(this.#view, uid);

  #scope(spelling: string, given: string | undefined): Pick<ContextRead, 'kind' | 'namespace'> {
    const resolved = resolveKind(spelling, this.#view.rows('kinds', WHOLE));
    if (resolved.type === 'ambiguous') throw new Error(resolved.message);
    const { kind = spelling, namespaced = true } = resolved.type === 'found' ? resolved.info : {};
    const trigger = this.#trigger;
    const namespace = given ?? (trigger.kind === NAMESPACE ? trigger.name : trigger.namespace);
    if (namespaced && namespace === '')
      throw new Error(`A ${trigger.kind} is in no namespace, so say in which to look for ${kind}.`);
    return { kind, namespace: namespaced && namespace !== EVERY_NAMESPACE ? namespace : '' };
  }

  #find(read: ContextRead): Row<'objects'>[] {
    const key = canonicalJson(read);
    if (!this.#answers.has(key) && this.#answers.size === MAX_READS)
      throw new Error(`It made over ${MAX_READS} different reads. One list can take the place of many.`);
    const [, answer] = this.#answers.get(key) ?? [read, answerTo(this.#view, read)];
    this.#answers.set(key, [read, answer]);
    if (Array.isArray(answer)) return answer;
    this.unreadable ??= answer;
    throw new Error(answer);
  }
}

function checked<T>(method: string, schema: z.ZodType<T>, given: unknown): T {
  const { data, error } = schema.safeParse(given);
  const [issue] = error?.issues ?? [];
  if (issue) throw new Error(`context.${method} was given a wrong ${issue.path.join('.')}. ${issue.message}`);
  return data as T;
}
