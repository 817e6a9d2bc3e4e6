import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { digText, Problem, parseJson } from '@sexton/model';

const READ_VERBS = ['get', 'list', 'watch'];
const REVIEWS = 'apis/authorization.k8s.io/v1';
const PROTOBUF_MAGIC = 'k8s\0';

/** The reply to a client that asks what it may do. Undefined for any other path. */
export function reviewAt(path: string, body: Buffer | undefined): object | undefined {
  const envelope = { apiVersion: 'authorization.k8s.io/v1', metadata: {}, spec: {} };
  if (path === `${REVIEWS}/selfsubjectaccessreviews`) {
    const allowed = READ_VERBS.includes(verbIn(body ?? Buffer.alloc(0)));
    return {
      ...envelope,
      kind: 'SelfSubjectAccessReview',
      status: { allowed, ...(!allowed && { reason: 'The past can only be read.' }) },
    };
  }
  if (path !== `${REVIEWS}/selfsubjectrulesreviews`) return undefined;
  const resourceRules = [{ verbs: READ_VERBS, apiGroups: ['*'], resources: ['*'] }];
  return {
    ...envelope,
    kind: 'SelfSubjectRulesReview',
    status: { resourceRules, nonResourceRules: [], incomplete: false },
  };
}

/** Clients of Kubernetes 1.32 and later send this as protobuf, whatever the server accepts. */
function verbIn(body: Buffer): string {
  if (body.toString('latin1', 0, PROTOBUF_MAGIC.length) !== PROTOBUF_MAGIC) {
    const review = parseJson(body.toString());
    const [ofResource, ofPath] = ['resourceAttributes', 'nonResourceAttributes'].map((field) =>
      digText(review, 'spec', field, 'verb'),
    );
    return ofResource ?? ofPath ?? '';
  }
  try {
    // The numbers are those of Unknown.raw, the review's spec, either kind of attributes, and their verb.
    const spec = fieldOf(fieldOf(body.subarray(PROTOBUF_MAGIC.length), 2), 2);
    return Buffer.from(fieldOf(fieldOf(spec, 1) ?? fieldOf(spec, 2), 2) ?? []).toString();
  } catch {
    throw new Problem('input', 'The review cannot be read.');
  }
}

function fieldOf(message: Uint8Array | undefined, wanted: number): Uint8Array | undefined {
  for (const reader = new BinaryReader(message ?? new Uint8Array()); reader.pos < reader.len; ) {
    const [number, type] = reader.tag();
    if (number === wanted && type === WireType.LengthDelimited) return reader.bytes();
    reader.skip(type);
  }
  return undefined;
}
