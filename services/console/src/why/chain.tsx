import type { Cause, Why } from '@sexton/queries';
import { Box, CircleHelp, Ellipsis, Scale, User } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { ObjectName } from '../widgets/object-name.tsx';
import { State } from '../widgets/state.tsx';
import { Time } from '../widgets/time.tsx';
import { When } from '../widgets/when.tsx';

const LINKS: Readonly<Record<Cause['link'], string>> = {
  trigger: 'trigger of',
  owner: 'owner of',
  'foreground-owner': 'waited for',
  namespace: 'contained',
  crd: 'defined',
};

/** From whoever began it, through each object that took the next, to this one. */
export function Chain({ why }: { why: Why }): ReactNode {
  const { causes, actor } = why;
  const rule = (causes.at(-1) ?? why).rule;
  const deed = actor?.source === 'teardown' ? 'tore down' : actor?.verb === 'evict' ? 'evicted' : 'deleted';
  const isInferred = [...causes, actor].some((each) => each?.certainty === 'inferred');
  return (
    <>
      <ol className="chain">
        {why.causesTruncated ? (
          <Step icon={<Ellipsis />} isUnknown arrow={{ label: '', certainty: 'unknown' }}>
            <span className="name">Earlier causes</span>
            <span className="muted">The chain goes on. Open the next object for the rest.</span>
          </Step>
        ) : actor ? (
          <Step icon={<User />} arrow={{ ...actor, label: deed }}>
            <span className="stacked">
              <bdi className="name">{actor.username}</bdi>
              <span className="muted">
                {[actor.as && `as ${actor.as}`, actor.userAgent?.split(' ')[0], actor.sourceIp]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
            </span>
            <Time at={actor.at} />
          </Step>
        ) : rule ? (
          <Step icon={<Scale />} arrow={{ label: 'judged', certainty: 'recorded' }}>
            <span className="stacked">
              <Link className="name" to={`/rules?${new URLSearchParams({ rule })}`}>
                {rule}
              </Link>
              <span className="muted">A rule of Sexton's</span>
            </span>
          </Step>
        ) : (
          <Step icon={<CircleHelp />} isUnknown arrow={{ label: '', certainty: 'unknown' }}>
            <span className="name">Actor unknown</span>
            <span className="muted">
              {why.audited
                ? 'No audit event names one.'
                : 'Sexton has no audit source. "sexton ingest-audit" adds one.'}
            </span>
          </Step>
        )}
        {causes
          .map((cause, index) => (
            <Step
              key={cause.uid ?? cause.name}
              icon={<Box />}
              arrow={{
                ...cause,
                label: LINKS[cause.link],
                rule: cause.link === 'trigger' ? (causes[index - 1] ?? why).rule : null,
              }}
            >
              <ObjectName object={cause} />
              {cause.at && <When at={cause.at} between={cause.between} />}
            </Step>
          ))
          .reverse()}
        <Step icon={<Box />}>
          <ObjectName object={why} page={null} />
          <span>
            <State state={why.state} />
          </span>
          {why.state !== 'alive' && <When at={why.at} between={why.between} />}
        </Step>
      </ol>
      {causes.some(({ link }) => link === 'foreground-owner') && (
        <p className="muted small">
          This is a foreground deletion: the dependents go first, and each owner waits until they are gone.
        </p>
      )}
      {[...causes, why].some(({ between }) => between) && (
        <p className="muted small">
          Where two times are given, the deletion fell in a gap in the record, and happened between them.
        </p>
      )}
      {isInferred && (
        <p className="muted small">
          A solid link is recorded. A dashed one is inferred, from names and the order of events.
        </p>
      )}
    </>
  );
}

interface StepProps {
  readonly icon: ReactNode;
  readonly isUnknown?: boolean;
  /** To the next step. The last has none. */
  readonly arrow?: { readonly label: string; readonly certainty: string; readonly rule?: string | null };
  readonly children: ReactNode;
}

function Step({ icon, isUnknown, arrow, children }: StepProps): ReactNode {
  return (
    <li aria-current={arrow ? undefined : 'step'}>
      <div className="step" data-unknown={isUnknown}>
        {icon}
        <div>{children}</div>
      </div>
      {arrow && (
        <div className="arrow" data-certainty={arrow.certainty}>
          <span>{arrow.label}</span>
          <i />
          <span className="muted">{arrow.certainty === 'inferred' ? 'inferred' : arrow.rule}</span>
        </div>
      )}
    </li>
  );
}
