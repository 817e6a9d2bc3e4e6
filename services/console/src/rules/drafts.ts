const KEY = 'sexton-drafts';

export interface Draft {
  /** The rule that it began from. It is empty for a new one. */
  readonly rule: string;
  /** That rule's text at the time. */
  readonly base: string;
  readonly text: string;
}

/** The one that was edited last comes first. They last as long as the tab, or the page if storage is refused. */
let drafts: readonly Draft[] = [];
try {
  drafts = JSON.parse(sessionStorage.getItem(KEY) ?? '[]');
} catch {}

export function readDrafts(): readonly Draft[] {
  return drafts;
}

export function saveDraft(draft: Draft): void {
  store([...(draft.text === draft.base ? [] : [draft]), ...drafts.filter(({ rule }) => rule !== draft.rule)]);
}

export function forgetDrafts(): void {
  store([]);
}

function store(next: readonly Draft[]): void {
  drafts = next;
  try {
    sessionStorage.setItem(KEY, JSON.stringify(drafts));
  } catch {}
}
