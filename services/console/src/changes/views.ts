export const VIEWS = { difference: 'What changed', contents: 'What it held', restore: 'Restore plan' };
export type View = keyof typeof VIEWS;

export const DEFAULT_SINCE = '1h';

export function viewIn({ view }: Readonly<Record<string, string>>): View {
  return view === 'contents' || view === 'restore' ? view : 'difference';
}

/** The link to a view of one namespace at a time. */
export function linkTo(view: View, namespace: string, since: string): { search: string } {
  return { search: `?${new URLSearchParams({ view, namespace, since })}` };
}
