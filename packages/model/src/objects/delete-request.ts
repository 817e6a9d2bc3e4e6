import { z } from 'zod';
import { digestOf } from '../json/digest.ts';
import { instant } from '../time/instant.ts';
import { addressOf } from './identity.ts';

const text = z.string().max(2000);

/** A request to delete that the API server carried out, as its audit log tells it. No body is kept. */
export const deleteRequest = z.object({
  /** A client can choose it, so it identifies nothing alone. */
  auditId: text,
  verb: z.enum(['delete', 'deletecollection', 'evict']),
  /** The plural, with its group: `deployments.apps`. */
  resource: text,
  namespace: text,
  /** Empty for a collection. */
  name: text,
  uid: text.nullable(),
  labelSelector: text,
  fieldSelector: text,
  username: text.min(1),
  /** Whom that user impersonated. */
  as: text.nullable(),
  userAgent: text,
  sourceIp: text.nullable(),
  /** By the API server's clock. */
  receivedAt: instant,
  answeredAt: instant,
});
export type DeleteRequest = z.infer<typeof deleteRequest>;

export function requestAddress(request: Pick<DeleteRequest, 'resource' | 'namespace' | 'name'>): string {
  return addressOf({ kind: request.resource, namespace: request.namespace, name: request.name });
}

/** The same for one request from any source: a webhook, a file, or both. */
export function requestId(request: DeleteRequest): string {
  return digestOf(
    JSON.stringify([request.auditId, request.username, request.receivedAt, requestAddress(request)]),
  );
}

/** The garbage collector and the namespace controller only carry out a deletion that someone else began. Either pattern shows one. */
export const COLLECTOR = {
  username:
    /^system:(kube-controller-manager|apiserver|serviceaccount:kube-system:(generic-garbage-collector|namespace-controller))$/,
  userAgent: /[/](generic-garbage-collector|namespace-controller)$/,
};
