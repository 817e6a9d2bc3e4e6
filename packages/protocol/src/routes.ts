import {
  approval,
  approvalRequest,
  ingestion,
  MAX_INGESTED,
  pauseState,
  proposal,
  proposalQuery,
} from '@sexton/controls';
import { deleteRequest, MAX_RULE_FILE_BYTES, person } from '@sexton/model';
import {
  changes,
  changesQuery,
  deletionsFilter,
  deletionsPage,
  deletionsQuery,
  family,
  generatedPage,
  generatedQuery,
  history,
  historyQuery,
  oneObject,
  pastCluster,
  pastClusterQuery,
  pastObjects,
  pastObjectsQuery,
  restoration,
  restoreQuery,
  ruleManifests,
  scanQuery,
  scanReport,
  searchPage,
  searchQuery,
  status,
  stuck,
  stuckQuery,
  textParameter,
  timeline,
  transitionsPage,
  transitionsQuery,
  tree,
  treeQuery,
  validation,
  whole,
  why,
} from '@sexton/queries';
import { backtestReport, replayReport } from '@sexton/verify';
import { z } from 'zod';

const username = person.shape.username
  .default('anonymous')
  .describe("Under a token, the token's own name counts instead");
const files = z.array(z.strictObject({ file: z.string(), text: z.string().max(MAX_RULE_FILE_BYTES) }));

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
  deletions: route('GET', 'What was deleted, and what is about to be', deletionsQuery.shape, deletionsPage),
  transitions: route(
    'GET',
    "Every change of a deletion's state, in order",
    transitionsQuery.shape,
    transitionsPage,
  ),
  timeline: route('GET', 'Deletions over time, and the gaps in the record', deletionsFilter.shape, timeline),
  rules: route('GET', 'The rules, as YAML', {}, ruleManifests),
  generated: route('GET', 'What the GenerateRules want', generatedQuery.shape, generatedPage),
  search: route('GET', 'The objects with some text in their names', searchQuery.shape, searchPage),
  why: route('GET', 'Why an object is gone, or is still there', oneObject, why),
  history: route('GET', "An object's versions, as diffs", historyQuery.shape, history),
  tree: route('GET', "An object's owners, dependents and downstreams", treeQuery.shape, tree),
  family: route('GET', "An object's relatives, and each record that changed them", oneObject, family),
  restore: route('GET', 'The manifests that would bring an object back', restoreQuery.shape, restoration),
  cluster: route(
    'GET',
    "The API server's version and kinds at some time",
    pastClusterQuery.shape,
    pastCluster,
  ),
  objects: route('GET', 'The objects of one kind at some time', pastObjectsQuery.shape, pastObjects),
  changes: route('GET', 'The net difference between two times', changesQuery.shape, changes),
  stuck: route('GET', 'What has been terminating for long, and what it waits for', stuckQuery.shape, stuck),
  scan: route('GET', 'What is left behind', scanQuery.shape, scanReport),
  replay: route(
    'GET',
    'Check the log, and every decision in it',
    { from: whole, to: whole, expectHead: textParameter.describe('`POSITION:HASH`') },
    replayReport,
  ),
  backtest: route(
    'POST',
    'What some rules would have deleted',
    { files, since: textParameter },
    backtestReport,
  ),
  validate: route('POST', 'Check rule files', { files }, validation),
  proposal: route('POST', 'What an approval would release', proposalQuery.shape, proposal),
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
