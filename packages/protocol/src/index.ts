export { type Operations, operationsOn, type Queries, type QueryRoute, queriesOn } from './queries.ts';
export { apiError, type ReplyFrom, type RequestTo, ROUTES, type Route, type RouteName } from './routes.ts';
