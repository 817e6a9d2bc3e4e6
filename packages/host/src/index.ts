export { BUILD } from './build.ts';
export { checkExportFile, noticingDamage, openExportFile } from './export-file.ts';
export { readText } from './read-lines.ts';
export { systemClock } from './system-clock.ts';
export { removeOnExit, stopSignal, thisProcess, thisUser } from './this-process.ts';
