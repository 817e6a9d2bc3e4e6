import type { Why } from '@sexton/queries';
import { labelOfReason } from '@sexton/state/labels';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pathOf } from '../widgets/object-name.tsx';
import { Card, Facts } from '../widgets/page.tsx';
import { State } from '../widgets/state.tsx';
import { Time } from '../widgets/time.tsx';
import { When } from '../widgets/when.tsx';
import { describeKinds, formatCount } from '../widgets/words.ts';
import { Relative } from './relative.tsx';

export function Particulars({ why }: { why: Why }): ReactNode {
  const { rule, ruleVersion, blastRadius, requestedAt, referrers, referrerCount, generatedBy, teardown } =
    why;
  const list = <Item,>(items: readonly Item[], render: (item: Item) => ReactNode): ReactNode =>
    items.length > 0 && items.map((item) => <div key={JSON.stringify(item)}>{render(item)}</div>);
  return (
    <Card title="Particulars">
      <Facts
        facts={{
          State: (
            <>
              <State state={why.state} /> <span className="muted">{labelOfReason(why.reason)}</span>
            </>
          ),
          Requested: requestedAt && <Time at={requestedAt} inline />,
          Since: <When at={why.at} between={why.between ?? why.gap} inline />,
          Uid: <code>{why.uid}</code>,
          Rule: rule && (
            <>
              <Link to={`/rules?${new URLSearchParams({ rule })}`}>{rule}</Link>{' '}
              <span className="muted">{ruleVersion && `version #${ruleVersion}`}</span>
            </>
          ),
          'Why held': why.holds.map(labelOfReason).join(', '),
          'Blast radius': blastRadius && (describeKinds(blastRadius.kinds) || 'Nothing else'),
          Owners: list(why.owners, (owner) => <Relative object={owner} state={owner.state} />),
          'Referred to by': referrerCount > 0 && (
            <>
              {list(referrers, (referrer) => (
                <Relative object={referrer} />
              ))}
              {referrerCount > referrers.length &&
                `and ${formatCount(referrerCount - referrers.length)} more`}
            </>
          ),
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
