/** @public */
export { defineController, defineResource } from './define.ts';
export { loadControllers } from './load.ts';
export { describeStrayError } from './stray-errors.ts';
export { type LoadedController, toControllerCode } from './to-code.ts';
