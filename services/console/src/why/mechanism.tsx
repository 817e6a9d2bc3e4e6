import type { FieldChange, Why } from '@sexton/queries';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { describeObject, pathOf } from '../widgets/object-name.tsx';
import { Card, Facts } from '../widgets/page.tsx';
import { Time, withTimesSpelt } from '../widgets/time.tsx';
import { Relative } from './relative.tsx';

const NAMES: Readonly<Record<NonNullable<Why['mechanism']>, string>> = {
  rollout: 'A rollout',
  'scale-down': 'A scale-down',
  'history-limit': 'A history limit',
  'job-ttl': "A finished Job's time to live",
  'claim-retention': 'A retention policy for storage',
  eviction: 'An eviction',
  preemption: 'A preemption',
  'node-gone': 'The loss of a Node',
  'invalid-owner': 'An invalid ownerReference',
  helm: 'Helm',
  'gitops-prune': 'A GitOps prune',
};

/** Which of Kubernetes' own workings, or which tool, deleted the object or what took it along. */
export function Mechanism({ why: { uid, mechanism, mechanismDetail: detail } }: { why: Why }): ReactNode {
  if (!mechanism) return null;
  const { edit, evidence = [] } = detail ?? {};
  return (
    <Card title={`Mechanism: ${NAMES[mechanism]}`}>
      <p>
        {detail
          ? withTimesSpelt(detail.summary)
          : 'The details are withheld, as they name objects that you may not get.'}
      </p>
      <div className="mechanism">
        <Facts
          facts={{
            'It deleted': detail && detail.object.uid !== uid && <Relative object={detail.object} />,
            Edit: edit && (
              <>
                <Relative object={edit} /> <Time at={edit.at} inline />
                {edit.fields.map((field) => (
                  <div key={field.path}>
                    <code>{field.path}</code> {describeChange(field)}
                  </div>
                ))}
              </>
            ),
            'Edited by': edit && edit.managers.length > 0 && (
              <>
                {edit.managers.join(' or ')} <span className="muted">(field manager)</span>
              </>
            ),
            'Rests on':
              evidence.length > 0 &&
              evidence.map((version) => (
                <div key={version.position}>
                  <Link to={`${pathOf('time-travel', version.uid ?? uid)}?at=${version.position}`}>
                    #{version.position}
                  </Link>{' '}
                  <bdi>{describeObject(version)}</bdi>
                </div>
              )),
          }}
        />
      </div>
      <p className="muted small">
        Kubernetes does not record why it deletes something, so this is inferred from the log.
      </p>
    </Card>
  );
}

function describeChange({ before, after }: FieldChange): string {
  if (before === null) return `was set to ${after}`;
  if (after === null) return `was removed, and had been ${before}`;
  return before === after ? `may have changed: ${after}` : `went from ${before} to ${after}`;
}
