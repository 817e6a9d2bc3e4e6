import { ruleCrds } from '@sexton/model';
import type { OutputFlags } from '../flags.ts';
import { print } from '../text/output.ts';
import { renderManifests } from '../text/render-manifests.ts';

export async function crds(flags: OutputFlags): Promise<number> {
  print(flags, { apiVersion: 'v1', kind: 'List', items: ruleCrds() }, ({ items }) => renderManifests(items));
  return 0;
}
