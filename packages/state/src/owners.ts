import type { Identity, ObjectName } from '@sexton/model';
import type { Row } from './tables/tables.ts';
import { inThisEpoch, rowOf, type View } from './tables/view.ts';

export interface Owner {
  readonly reference: Row<'ownership'>;
  readonly object: Row<'objects'> | undefined;
  /** `unseen` may be alive. `invalid` is in another namespace, which Kubernetes does not allow. */
  readonly state: 'alive' | 'gone' | 'unseen' | 'invalid';
}

export function canOwn(owner: ObjectName, dependent: ObjectName): boolean {
  return owner.namespace === '' || owner.namespace === dependent.namespace;
}

/** The owners that an object names, or named when it went, in order of uid. */
export function ownersOf(view: View, dependent: Identity): Owner[] {
  return view
    .rows('ownership', dependent.uid)
    .filter(({ endedAs }) => endedAs !== 'dropped')
    .sort((a, b) => (a.ownerUid < b.ownerUid ? -1 : 1))
    .map((reference) => {
      const object = inThisEpoch(view, rowOf(view, 'objects', reference.ownerUid));
      if (!object) return { reference, object, state: 'unseen' };
      if (object.goneAt) return { reference, object, state: 'gone' };
      return { reference, object, state: canOwn(object, dependent) ? 'alive' : 'invalid' };
    });
}
