export { type PlannerPorts, runPlanner } from './planner.ts';
