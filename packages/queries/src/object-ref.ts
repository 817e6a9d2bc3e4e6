import { joinKind, splitKind } from '@sexton/model';
import { z } from 'zod';

export const objectRef = z.object({
  uid: z.string().nullable(),
  group: z.string(),
  kind: z.string(),
  namespace: z.string(),
  name: z.string(),
});
export type ObjectRef = z.infer<typeof objectRef>;

export function toRef({ uid, kind: qualified, namespace, name }: Omit<ObjectRef, 'group'>): ObjectRef {
  const { name: kind, group } = splitKind(qualified);
  return { uid, group, kind, namespace, name };
}

/** The reverse of `toRef`. */
export function fromRef<Ref extends Pick<ObjectRef, 'kind' | 'group'>>(ref: Ref): Ref {
  return { ...ref, kind: joinKind(ref.kind, ref.group) };
}
