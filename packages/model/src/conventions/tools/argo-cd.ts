import { digText, type Json } from '../../json/json.ts';
import type { Convention } from '../convention.ts';
import { annotationOf, labelOf } from '../metadata.ts';

const TRACKING_ID = 'argocd.argoproj.io/tracking-id';
const INSTANCE_LABEL = 'argocd.argoproj.io/instance';

export const ARGO_CD: Convention = {
  keepMarks: {
    'argocd.argoproj.io/sync-options': (value) =>
      value.split(',').some((option) => /^(prune|delete)=(false|confirm)$/.test(option.replace(/\s/g, ''))),
  },
  installations: [
    {
      tool: 'argocd',
      noun: 'Argo CD application',
      keys: [TRACKING_ID, INSTANCE_LABEL],
      nameIn: (object) => trackingApplication(object) ?? labelOf(object, INSTANCE_LABEL),
    },
  ],
  plainDomains: ['argoproj.io'],
};

/** Argo CD ignores a tracking id that names another object, as controllers copy annotations to what they make. */
function trackingApplication(object: Json): string | undefined {
  const id = annotationOf(object, TRACKING_ID) ?? '';
  const [, application, kind, name] = /^([^:]+):[^/]*\/([^:]+):[^/]*\/(.+)$/.exec(id) ?? [];
  return kind === digText(object, 'kind') && name === digText(object, 'metadata', 'name')
    ? application
    : undefined;
}
