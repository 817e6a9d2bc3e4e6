export { BUILD } from './build.ts';
export { checkExportFile, openExportFile, reportingDamage } from './export-file.ts';
export { lastGood } from './last-good.ts';
export { cannotRead, readAtMost, readText } from './read-stream.ts';
export { systemClock } from './system-clock.ts';
export { removeOnExit, stopSignal, thisProcess, thisUser } from './this-process.ts';
