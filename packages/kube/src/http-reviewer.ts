import type { Reviewer } from '@sexton/engine';
import { dig, digText, type Failure, type Json, parseInstant } from '@sexton/model';
import { Credentials } from './credentials.ts';
import type { KubeContext } from './kubeconfig.ts';
import { isSuccess, toFailure } from './reply.ts';
import { Transport } from './transport.ts';

/** A token for this audience is valid for Sexton, and not for the API server. */
const AUDIENCE = 'sexton';

export function connectReviewer(context: KubeContext, userAgent: string): Reviewer {
  const transport = new Transport(new URL(context.cluster.server), new Credentials(context), userAgent);
  const review = async (
    group: string,
    kind: string,
    spec: object,
  ): Promise<{ type: 'reviewed'; status: Json } | Failure> => {
    const body = { apiVersion: `${group}/v1`, kind, spec };
    const path = `/apis/${group}/v1/${kind.toLowerCase()}s`;
    const reply = await transport.send({ method: 'POST', path, body });
    if (reply.type === 'failed') return reply;
    return isSuccess(reply) && digText(reply.json, 'kind') === kind
      ? { type: 'reviewed', status: dig(reply.json, 'status') ?? null }
      : toFailure(reply);
  };

  return {
    async authenticate(token) {
      // With no audience given, the token is checked against the API server's own.
      for (const audiences of [[AUDIENCE], undefined]) {
        const reply = await review('authentication.k8s.io', 'TokenReview', { token, audiences });
        if (reply.type === 'failed') return reply;
        const username = digText(reply.status, 'user', 'username');
        const isForUs = !audiences || [dig(reply.status, 'audiences')].flat().includes(AUDIENCE);
        if (dig(reply.status, 'authenticated') !== true || !username || !isForUs) continue;
        const [uid = '', groups = [], extra = {}] = ['uid', 'groups', 'extra'].map((key) =>
          dig(reply.status, 'user', key),
        );
        return { type: 'caller', username, attributes: { uid, groups, extra } };
      }
      return { type: 'nobody' };
    },

    async authorize({ username, attributes }, resourceAttributes) {
      const reply = await review('authorization.k8s.io', 'SubjectAccessReview', {
        ...attributes,
        user: username,
        resourceAttributes,
      });
      if (reply.type === 'failed') return reply;
      return { type: dig(reply.status, 'allowed') === true ? 'allowed' : 'denied' };
    },

    async namespace(name) {
      const reply = await transport.send({ path: `/api/v1/namespaces/${encodeURIComponent(name)}` });
      if (reply.type === 'failed') return reply;
      if (reply.status === 404) return { type: 'absent' };
      const uid = digText(reply.json, 'metadata', 'uid');
      const createdAt = parseInstant(digText(reply.json, 'metadata', 'creationTimestamp'));
      return isSuccess(reply) && uid && createdAt
        ? { type: 'present', name, uid, createdAt }
        : toFailure(reply);
    },
  };
}
