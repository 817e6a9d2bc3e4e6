import { useLayoutEffect } from 'react';
import { useLocation, useNavigationType } from 'react-router';

/** Whoever does one of these has begun to move about by themselves. */
const INPUTS = ['wheel', 'keydown', 'pointerdown'];

const offsets = new Map<string, number>();

/** After Back, scrolls an element to where it was, as soon as enough of its content has come again. */
export function useScrollMemory(name: string, scrollerOf: () => HTMLElement | null): void {
  const [{ key }, isBack] = [useLocation(), useNavigationType() === 'POP'];
  useLayoutEffect(() => {
    const [scroller, place] = [scrollerOf(), `${key} ${name}`];
    const content = scroller?.lastElementChild;
    if (!scroller || !content) return undefined;
    let wanted = isBack ? offsets.get(place) : undefined;
    const growth = new ResizeObserver(() => {
      if (wanted === undefined) return;
      scroller.scrollTop = wanted;
      if (scroller.scrollTop >= wanted - 1) wanted = undefined;
    });
    growth.observe(content, { box: 'border-box' });
    const remember = (): unknown => wanted === undefined && offsets.set(place, scroller.scrollTop);
    const giveUp = (): void => {
      wanted = undefined;
    };
    remember();
    const end = new AbortController();
    const options = { signal: end.signal, capture: true, passive: true };
    addEventListener('scroll', remember, options);
    for (const input of INPUTS) addEventListener(input, giveUp, options);
    return () => {
      growth.disconnect();
      end.abort();
    };
  }, [key, isBack, name, scrollerOf]);
}
