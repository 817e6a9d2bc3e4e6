export { isLoopback } from './doorkeeper.ts';
export { type Api, type ApiOptions, startApi } from './server.ts';
