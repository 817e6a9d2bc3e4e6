import {
  approval,
  approvalRequest,
  ingestion,
  MAX_APPROVED,
  MAX_INGESTED,
  pauseState,
  proposal,
} from '@sexton/controls';
import { deleteRequest, MAX_RULE_FILE_BYTES, person } from '@sexton/model';
import {
  deletionsPage,
  family,
  generatedPage,
  HISTORY_LIMIT,
  history,
  PAGE_LIMIT,
  restoration,
  ruleManifests,
  status,
  timeline,
  transitionsPage,
  tree,
  validation,
  why,
} from '@sexton/queries';
import { backtestReport, replayReport } from '@sexton/verify';
import { z } from 'zod';

const text = z.string().max(2000).optional();
/** A query string has only text, so numbers are parsed from it. */
const between = (least: number, most: number): z.ZodOptional<z.ZodType<number>> =>
  z
    .preprocess(
      (value) => (/^\d{1,15}$/.test(String(value)) ? Number(value) : value),
      z
        .int('Expected a whole number')
        .min(least, `It must be from ${least} to ${most}`)
        .max(most, `It must be from ${least} to ${most}`),
    )
    .optional();
const whole = between(0, Number.MAX_SAFE_INTEGER);
const yesOrNo = z
  .preprocess((value) => (value === 'true' || value === 'false' ? value === 'true' : value), z.boolean())
  .optional();

const paged = { limit: between(1, PAGE_LIMIT.max), cursor: text.describe('The `next` of the page before') };
const oneObject = { object: z.string().min(1).max(2000).describe('`KIND/NAME`, or a uid'), namespace: text };
const username = person.shape.username
  .default('anonymous')
  .describe("Under a token, the token's own name counts instead");
const files = z.array(z.strictObject({ file: z.string(), text: z.string().max(MAX_RULE_FILE_BYTES) }));

const time = text.describe('A time, or a duration before now');
const narrowing = {
  kind: text,
  namespace: text,
  state: text.describe('One state, or several with commas between'),
  rule: text,
  name: text.describe('A part of the name'),
};

export const deletionsFilter = z.strictObject({
  ...narrowing,
  actor: text.describe('A part of the name of whoever chose to delete it'),
  after: whole.describe('Only what has changed state since this position'),
});

export interface Route<
  Request extends z.ZodObject = z.ZodObject,
  Reply extends z.ZodType = z.ZodType,
  Method = 'GET' | 'POST',
> {
  readonly method: Method;
  readonly summary: string;
  /** The query of a GET, or the body of a POST. */
  readonly request: Request;
  readonly reply: Reply;
}

function route<Shape extends z.ZodRawShape, Reply extends z.ZodType, Method extends Route['method']>(
  method: Method,
  summary: string,
  request: Shape,
  reply: Reply,
): Route<z.ZodObject<Shape>, Reply, Method> {
  return { method, summary, request: z.strictObject(request), reply };
}

/** Everything under /api/v1 that gives JSON. The server, its client's types and the OpenAPI document are all made from this. */
export const ROUTES = {
  status: route('GET', 'Whether Sexton can be trusted right now', {}, status),
  deletions: route(
    'GET',
    'What was deleted, and what is about to be',
    {
      ...deletionsFilter.shape,
      since: time,
      until: time,
      causes: yesOrNo.describe('Also say where each began'),
      ...paged,
    },
    deletionsPage,
  ),
  transitions: route(
    'GET',
    "Every change of a deletion's state, in order",
    deletionsFilter.shape,
    transitionsPage,
  ),
  timeline: route(
    'GET',
    'Deletions over time, and the gaps in the record',
    { ...narrowing, since: time, until: time },
    timeline,
  ),
  rules: route('GET', 'The rules, as YAML', {}, ruleManifests),
  generated: route(
    'GET',
    'What the GenerateRules want',
    { rule: text, namespace: text, state: text, ...paged },
    generatedPage,
  ),
  why: route('GET', 'Why an object is gone, or is still there', oneObject, why),
  history: route(
    'GET',
    "An object's versions, as diffs",
    { ...oneObject, ...paged, limit: between(1, HISTORY_LIMIT.max) },
    history,
  ),
  tree: route(
    'GET',
    "An object's owners, dependents and downstreams",
    { ...oneObject, at: text.describe('A position, a time, or a duration before now') },
    tree,
  ),
  family: route('GET', "An object's relatives, and each record that changed them", oneObject, family),
  restore: route(
    'GET',
    'The manifests that would bring an object back',
    { ...oneObject, cascade: yesOrNo, yaml: yesOrNo },
    restoration,
  ),
  replay: route(
    'GET',
    'Check the log, and every decision in it',
    { from: whole, to: whole, expectHead: text.describe('`POSITION:HASH`') },
    replayReport,
  ),
  backtest: route('POST', 'What some rules would have deleted', { files, since: text }, backtestReport),
  validate: route('POST', 'Check rule files', { files }, validation),
  proposal: route(
    'POST',
    'What an approval would release',
    { rule: text, uids: z.array(z.string().max(200)).max(MAX_APPROVED).optional() },
    proposal,
  ),
  approve: route('POST', 'Release what a proposal showed', { ...approvalRequest.shape, username }, approval),
  pause: route('POST', 'Stop all writes', { username, note: z.string().nullish() }, pauseState),
  resume: route('POST', 'End a pause', { username }, pauseState),
  'ingest-audit': route(
    'POST',
    'Record requests to delete',
    { requests: z.array(deleteRequest).max(MAX_INGESTED) },
    ingestion,
  ),
};

export type RouteName = keyof typeof ROUTES;
export type RequestTo<Name extends RouteName> = z.infer<(typeof ROUTES)[Name]['request']>;
export type ReplyFrom<Name extends RouteName> = z.infer<(typeof ROUTES)[Name]['reply']>;

export const apiError = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
