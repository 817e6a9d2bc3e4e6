import type { Controller, ControllerCode } from '@sexton/engine';
import type { ControllerName } from '@sexton/model';
import { controllerOf } from '@sexton/state';
import { cleanupController } from './cleanup/controller.ts';
import { generateController } from './generate/controller.ts';
import { reconcileController } from './reconcile/controller.ts';
import type { CodeFinder } from './reconcile/decide.ts';
import { releaseController } from './release/controller.ts';
import { restoreController } from './restore/controller.ts';
import { teardownController } from './teardown/controller.ts';

const BY_NAME: Readonly<Record<ControllerName, Controller>> = {
  cleanup: cleanupController,
  generate: generateController,
  teardown: teardownController,
  restore: restoreController,
  release: releaseController,
  reconcile: reconcileController(() => undefined),
};

/** Every controller, for a process that has no user's code. */
export const CONTROLLERS: readonly Controller[] = Object.values(BY_NAME);

export function controllersWith(codeFor: CodeFinder): Controller[] {
  return Object.values({ ...BY_NAME, reconcile: reconcileController(codeFor) });
}

/** Finds only the very code whose hash the log has, so that no decision is recorded under another's. */
export function recordedAmong(code: readonly ControllerCode[]): CodeFinder {
  return (rule) =>
    code.find(({ name, spec }) => name === rule.name && spec.controller?.hash === controllerOf(rule)?.hash);
}

export function controllerNamed(name: ControllerName): Controller {
  return BY_NAME[name];
}
