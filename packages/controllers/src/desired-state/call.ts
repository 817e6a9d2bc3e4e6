import { type Call, canonicalJson } from '@sexton/model';
import { externalResourceOf, type View } from '@sexton/state';

/** The call that would remove a resource. It rests on the log alone, and not on what any code now returns. */
export function callOn(view: View, key: string): Call {
  const { spec, status } = externalResourceOf(view, key) ?? {};
  const { confirmed } = status ?? {};
  return {
    resource: spec?.resource ?? '',
    method: 'remove',
    key,
    input: canonicalJson((confirmed ?? spec)?.input ?? null),
    confirmed: confirmed ? canonicalJson(confirmed) : null,
  };
}
