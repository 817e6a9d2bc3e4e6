export { isLoopback } from './authenticator.ts';
export { startPastApi } from './kubernetes/local-server.ts';
export type { QueryName, QueryThreads } from './scheduler.ts';
export { type Api, type ApiOptions, startApi } from './server.ts';
