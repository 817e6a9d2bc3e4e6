import type { Controller } from '@sexton/engine';
import type { ControllerName } from '@sexton/model';
import { cleanupController } from './cleanup/controller.ts';
import { generateController } from './generate/controller.ts';
import { releaseController } from './release/controller.ts';
import { restoreController } from './restore/controller.ts';
import { teardownController } from './teardown/controller.ts';

const BY_NAME: Readonly<Record<ControllerName, Controller>> = {
  cleanup: cleanupController,
  generate: generateController,
  teardown: teardownController,
  restore: restoreController,
  release: releaseController,
};

export const CONTROLLERS: readonly Controller[] = Object.values(BY_NAME);

export function controllerNamed(name: ControllerName): Controller {
  return BY_NAME[name];
}
