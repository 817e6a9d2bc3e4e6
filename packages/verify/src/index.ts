export { backtest } from './backtest/backtest.ts';
export { type BacktestItem, type BacktestReport, backtestReport } from './backtest/report.ts';
export { backtestControllers } from './backtest-controllers/backtest-controllers.ts';
export type { ControllerBacktest, ControllerDifference } from './backtest-controllers/report.ts';
export { replay } from './replay/replay.ts';
export { type ReplayRange, type ReplayReport, replayReport } from './replay/report.ts';
