/** The annotations by which an object speaks to Sexton. */
export const MARKS = {
  keep: 'sexton.dev/keep',
  triggerKind: 'sexton.dev/trigger-kind',
  triggerNamespace: 'sexton.dev/trigger-namespace',
  triggerName: 'sexton.dev/trigger-name',
  triggerUid: 'sexton.dev/trigger-uid',
} as const;

export function isMark(key: string): boolean {
  return key.startsWith('sexton.dev/');
}
