import type { Convention } from './convention.ts';
import { ARGO_CD } from './tools/argo-cd.ts';
import { FLUX } from './tools/flux.ts';
import { HELM } from './tools/helm.ts';
import { KAPP } from './tools/kapp.ts';
import { KUBE_JANITOR } from './tools/kube-janitor.ts';
import { KUBECTL } from './tools/kubectl.ts';
import { KYVERNO } from './tools/kyverno/kyverno.ts';
import { SECRET_TOOLS } from './tools/secret-tools.ts';
import { SEXTON } from './tools/sexton.ts';
import { VELERO } from './tools/velero.ts';

/** To add a tool, write its module in tools/ and list it here. Where an object has several marks, the first is reported. */
export const CONVENTIONS: readonly Convention[] = [
  SEXTON,
  HELM,
  ARGO_CD,
  FLUX,
  KAPP,
  KUBECTL,
  KYVERNO,
  KUBE_JANITOR,
  VELERO,
  SECRET_TOOLS,
];
