import { type ReactNode, useId } from 'react';

interface Props {
  readonly title: string;
  /** What goes beside the heading. */
  readonly aside?: ReactNode;
  readonly children?: ReactNode;
}

export function PageHead({ title, aside, children }: Props): ReactNode {
  return (
    <div className="head">
      <title>{`${title} · Sexton`}</title>
      <div className="title">
        <h1>{title}</h1>
        {children && <p className="lead">{children}</p>}
      </div>
      {aside && <div className="row">{aside}</div>}
    </div>
  );
}

export function Card({ title, aside, children }: Props): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <div className="head">
        <h2 id={id}>{title}</h2>
        {aside && <div className="row">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

/** Those without a value are left out. */
export function Facts({ facts }: { facts: Readonly<Record<string, ReactNode>> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
