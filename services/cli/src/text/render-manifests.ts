import { toYaml } from '@sexton/model';
import type { Lines } from './output.ts';

export function renderManifests(manifests: readonly object[]): Lines {
  return manifests.flatMap((manifest) => ['---', ...toYaml(manifest).split('\n').slice(0, -1)]);
}
