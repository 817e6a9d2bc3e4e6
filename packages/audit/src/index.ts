export { type Answers, answersFrom } from './answers.ts';
export * from './deletions.ts';
export * from './replay/replay.ts';
export * from './replay/report.ts';
export * from './status/report.ts';
export * from './unseen.ts';
export * from './validate.ts';
export * from './why/report.ts';
