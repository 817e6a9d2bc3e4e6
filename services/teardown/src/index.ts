export { type Ending, endingsOfPlan } from './endings.ts';
export { explainTimeout } from './explain-timeout.ts';
export { type Preparation, prepare } from './prepare.ts';
export { type ReleaseName, readRelease } from './read-release.ts';
export { runTeardown } from './run.ts';
export { describeWait, isAwaited, type Tracked } from './tracked.ts';
export type { Progress } from './wave.ts';
