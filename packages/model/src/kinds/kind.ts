import { z } from 'zod';
import { digText, type Json } from '../json/json.ts';

/** A kind with its group, as kubectl prints it: `ConfigMap`, `Deployment.apps`. */
export type Kind = string;

export const NAMESPACE: Kind = 'Namespace';
export const CRD: Kind = 'CustomResourceDefinition.apiextensions.k8s.io';
export const API_SERVICE: Kind = 'APIService.apiregistration.k8s.io';
/** OpenShift serves each Namespace again as a Project, under the same uid. Deleting one deletes the other. */
export const PROJECT: Kind = 'Project.project.openshift.io';
export const CLEANUP_RULE: Kind = 'CleanupRule.sexton.dev';
export const GENERATE_RULE: Kind = 'GenerateRule.sexton.dev';
/** What a controller keeps outside the cluster. Only the log has objects of this kind. */
export const EXTERNAL_RESOURCE: Kind = 'ExternalResource.sexton.dev';
export const RULE_KINDS: readonly Kind[] = [CLEANUP_RULE, GENERATE_RULE];

/** What discovery says about a kind, in the version that the server prefers. */
export const kindInfo = z.object({
  kind: z.string(),
  version: z.string(),
  plural: z.string(),
  namespaced: z.boolean(),
  shortNames: z.array(z.string()),
  verbs: z.array(z.string()),
  /** As `all` in `kubectl get all`. */
  categories: z.array(z.string()).default([]),
});
export type KindInfo = z.infer<typeof kindInfo>;

/** The reply to `GET /version`. */
export const serverVersion = z.record(z.string(), z.string());
export type ServerVersion = z.infer<typeof serverVersion>;

export function joinKind(name: string, group: string): Kind {
  return group === '' ? name : `${name}.${group}`;
}

export function splitKind(kind: Kind): { name: string; group: string } {
  const dot = kind.indexOf('.');
  return dot < 0 ? { name: kind, group: '' } : { name: kind.slice(0, dot), group: kind.slice(dot + 1) };
}

/** The kind that a manifest or a reference means. */
export function kindOf(apiVersion: string, name: string): Kind {
  const slash = apiVersion.indexOf('/');
  return joinKind(name, slash < 0 ? '' : apiVersion.slice(0, slash));
}

export function apiVersionOf(info: Pick<KindInfo, 'kind' | 'version'>): string {
  const { group } = splitKind(info.kind);
  return group === '' ? info.version : `${group}/${info.version}`;
}

/** The name of the CRD that would define this kind. */
export function crdNameOf(info: Pick<KindInfo, 'kind' | 'plural'>): string {
  return `${info.plural}.${splitKind(info.kind).group}`;
}

/** The kind that a CRD's manifest defines. */
export function kindDefinedIn(crd: Json | undefined): Kind {
  return joinKind(digText(crd, 'spec', 'names', 'kind') ?? '', digText(crd, 'spec', 'group') ?? '');
}

export function isWatchable(info: KindInfo): boolean {
  return info.verbs.includes('list') && info.verbs.includes('watch');
}

/** These make up most of a cluster's writes, and say little about its history. */
export const EPHEMERAL_KINDS: readonly Kind[] = ['Event', 'Event.events.k8s.io', 'Lease.coordination.k8s.io'];
