export { applyRestoration, type RestoreOutcome } from './apply.ts';
