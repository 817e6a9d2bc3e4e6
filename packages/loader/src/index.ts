/** @public */
export { defineController, defineResource } from './define.ts';
export { loadControllers } from './load.ts';
export { type LoadedController, toControllerCode } from './to-code.ts';
