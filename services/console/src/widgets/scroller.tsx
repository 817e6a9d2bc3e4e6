import type { ReactNode, Ref } from 'react';

interface Props {
  readonly label: string;
  readonly className?: string;
  readonly ref?: Ref<HTMLElement>;
  readonly children: ReactNode;
}

export function Scroller({ label, className = '', ref, children }: Props): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can reach.
    <section ref={ref} className={`scroller ${className}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
