export { type Ending, endingsOfPlan, waiting } from './endings.ts';
export { type Preparation, prepare } from './prepare.ts';
export { type Report, runTeardown } from './run.ts';
export type { Progress } from './wave.ts';
export { isAwaited, type Tracked } from './wave.ts';
