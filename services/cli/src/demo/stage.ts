import { systemClock } from '@sexton/host';
import { digText, type Json, MARKS, Problem } from '@sexton/model';
import type { AdminClient } from '@sexton/sandbox';

const PATIENCE_MS = 60_000;

export type Send = (...request: Parameters<AdminClient>) => Promise<Json | undefined>;

/** A client that throws whatever the API server refuses. */
export function strictly(client: AdminClient): Send {
  return async (...request) => {
    const { status, body } = await client(...request);
    if (status < 300) return body;
    throw new Problem('unavailable', `The demo's API server refused a request: ${digText(body, 'message')}`);
  };
}

export function configMapsIn(namespace: string): string {
  return `/api/v1/namespaces/${namespace}/configmaps`;
}

export function deploymentsIn(namespace: string): string {
  return `/apis/apps/v1/namespaces/${namespace}/deployments`;
}

/** The annotations by which a downstream names this ConfigMap. */
export function linkTo(trigger: Json | undefined): Record<string, string | undefined> {
  return {
    [MARKS.triggerKind]: 'ConfigMap',
    [MARKS.triggerNamespace]: digText(trigger, 'metadata', 'namespace'),
    [MARKS.triggerName]: digText(trigger, 'metadata', 'name'),
    [MARKS.triggerUid]: digText(trigger, 'metadata', 'uid'),
  };
}

export async function until(signal: AbortSignal, holds: () => Promise<boolean>): Promise<void> {
  for (const startedMs = performance.now(); !(await holds()); await systemClock.sleep(100)) {
    signal.throwIfAborted();
    if (performance.now() - startedMs > PATIENCE_MS)
      throw new Problem('unavailable', 'The demo did not reach its next scene within a minute.');
  }
}
