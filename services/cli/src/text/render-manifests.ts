import { stringify } from 'yaml';
import type { Lines } from './output.ts';

/** As YAML 1.1, which is what kubectl reads: there, a bare `no` would be false. */
export function renderManifests(manifests: readonly object[]): Lines {
  return manifests.flatMap((manifest) => [
    '---',
    ...stringify(manifest, { aliasDuplicateObjects: false, version: '1.1', directives: false })
      .trimEnd()
      .split('\n'),
  ]);
}
