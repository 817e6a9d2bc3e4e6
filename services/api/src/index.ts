export { isLoopback } from './authenticator.ts';
export type { Question, QuestionThreads } from './scheduler.ts';
export { type Api, type ApiOptions, startApi } from './server.ts';
