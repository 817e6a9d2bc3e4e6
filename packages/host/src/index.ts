export { BUILD } from './build.ts';
export { checkExportFile, noticingDamage, openExportFile } from './export-file.ts';
export { cannotRead, readAtMost, readText } from './read-stream.ts';
export { systemClock } from './system-clock.ts';
export { removeOnExit, stopSignal, thisProcess, thisUser } from './this-process.ts';
