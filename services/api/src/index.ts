export { isLoopback } from './authenticator.ts';
export { startPastApi } from './kubernetes/local-server.ts';
export type { QueryName, QueryThreads } from './scheduler.ts';
export { type Api, type ApiOptions, isOwnPath, startApi } from './server.ts';
