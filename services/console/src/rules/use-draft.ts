import { useCallback, useEffect, useEffectEvent, useState } from 'react';
import { useLocation } from 'react-router';
import { readDrafts, saveDraft } from './drafts.ts';

const TYPING_MS = 300;
/** A longer draft would make a link that chats cut. */
const MAX_IN_URL = 4000;

interface Start {
  readonly base: string;
  readonly text: string;
  readonly displaced?: string | undefined;
}

export interface DraftEditing {
  /** What the editor was last filled with. */
  readonly start: { readonly text: string };
  readonly text: string;
  /** The text as it was when typing last stopped. */
  readonly settled: string;
  readonly isRuleNewer: boolean;
  /** The reader's own draft, if something else has taken its place. */
  readonly displaced: string | undefined;
  type(text: string): void;
  fill(text: string): void;
}

/** A link carries a draft in its fragment, which the browser sends to no server. */
export function draftIn(hash: string): string | undefined {
  return new URLSearchParams(hash.slice(1)).get('draft') ?? undefined;
}

/** The draft of one rule. Each keystroke is saved for this tab, and the URL follows so that it can be shared. */
export function useDraft(rule: string, original: string): DraftEditing {
  const { key, hash } = useLocation();
  const open = (): Start => {
    const saved = readDrafts().find((each) => each.rule === rule);
    // After a reload or Back, the fragment is this editor's own, and may be a few keystrokes behind.
    const isOwn = saved && history.state?.ownFragment === hash;
    const text = (isOwn ? undefined : draftIn(hash)) ?? saved?.text ?? original;
    return { base: saved?.base ?? original, text, displaced: saved?.text === text ? undefined : saved?.text };
  };
  const [start, setStart] = useState(open);
  const [text, setText] = useState(start.text);
  const [settled, setSettled] = useState(start.text);
  const { base } = start;
  const begin = (next: Start): void => {
    setStart(next);
    setText(next.text);
  };
  const [visit, setVisit] = useState(key + hash);
  if (visit !== key + hash) {
    setVisit(key + hash);
    if (![undefined, text, settled].includes(draftIn(hash))) begin(open());
  }
  if (base !== original && text === base) begin({ base: original, text: original });

  const settle = useEffectEvent((typed: string) => {
    setSettled(typed);
    // The router has yet to tell of a link that has just been followed.
    if (location.hash !== hash && location.hash !== history.state?.ownFragment && location.hash !== '')
      return;
    // A link that has not been edited stays a link, and so shows the same draft after Back.
    if (draftIn(location.hash) === typed) return;
    const fits = typed !== original && typed.length <= MAX_IN_URL;
    const ownFragment = fits ? `#${new URLSearchParams({ draft: typed })}` : '';
    history.replaceState(
      { ...history.state, ownFragment },
      '',
      location.pathname + location.search + ownFragment,
    );
  });
  // A new visit has a new URL to put the draft in.
  useEffect(() => {
    const timer = setTimeout(() => settle(text), TYPING_MS);
    return () => clearTimeout(timer);
  }, [text, visit]);

  const type = useCallback(
    (typed: string) => {
      setText(typed);
      saveDraft({ rule, base, text: typed });
    },
    [rule, base],
  );
  const fill = (content: string): void => {
    begin({ base: original, text: content, displaced: content === start.displaced ? undefined : text });
    saveDraft({ rule, base: original, text: content });
  };
  return { start, text, settled, isRuleNewer: base !== original, displaced: start.displaced, type, fill };
}
