export type { NotifySettings } from './notifications/notifier.ts';
export { runPlanner } from './planner.ts';
