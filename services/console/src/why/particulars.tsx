import type { ObjectRef, Why } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { describeObject, pathOf } from '../widgets/object-name.tsx';
import { Card, Facts } from '../widgets/page.tsx';
import { State } from '../widgets/state.tsx';
import { Time } from '../widgets/time.tsx';
import { describeKinds } from '../widgets/words.ts';

export function Particulars({ why }: { why: Why }): ReactNode {
  const { rule, ruleVersion, blastRadius, gap, generatedBy, teardown } = why;
  const list = <Item,>(items: readonly Item[], render: (item: Item) => ReactNode): ReactNode =>
    items.length > 0 && items.map((item) => <div key={JSON.stringify(item)}>{render(item)}</div>);
  return (
    <Card title="Particulars">
      <Facts
        facts={{
          State: (
            <>
              <State state={why.state} /> <span className="muted">{why.reason}</span>
            </>
          ),
          Since: <Time at={why.at} inline />,
          Uid: <code>{why.uid}</code>,
          Rule: rule && (
            <>
              <Link to={`/rules?${new URLSearchParams({ rule })}`}>{rule}</Link>{' '}
              <span className="muted">{ruleVersion && `version #${ruleVersion}`}</span>
            </>
          ),
          'Held for': why.holds.join(', '),
          'Blast radius': blastRadius && (describeKinds(blastRadius.kinds) || 'Nothing else'),
          'Went in a gap': gap && (
            <>
              {gap.from && (
                <>
                  After <Time at={gap.from} inline />,{' '}
                </>
              )}
              by <Time at={gap.to} inline />
            </>
          ),
          Owners: list(why.owners, (owner) => <Relative object={owner} state={owner.state} />),
          Generated: generatedBy && (
            <>
              By {generatedBy.rule}, for <Relative object={generatedBy.trigger} />
            </>
          ),
          Writes: list(why.writes, (write) => (
            <Relative object={write} state={`${write.subject}, ${write.state}`} />
          )),
          Teardown: teardown && `#${teardown.position}, by ${teardown.by.username}`,
          'Other lives': list(why.otherLives, ({ uid, firstSeenAt }) => (
            <Link to={pathOf('why', uid)}>
              From <Time at={firstSeenAt} inline />
            </Link>
          )),
        }}
      />
    </Card>
  );
}

function Relative({ object, state }: { object: ObjectRef; state?: string }): ReactNode {
  const name = <bdi>{describeObject(object)}</bdi>;
  return (
    <>
      {object.uid ? <Link to={pathOf('why', object.uid)}>{name}</Link> : name}{' '}
      <span className="muted">{state}</span>
    </>
  );
}
