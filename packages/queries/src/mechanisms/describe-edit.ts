import { type FieldChange, fieldChanges, isOfStatus } from '../changes/field-changes.ts';
import { hiddenChanges } from '../changes/hidden-changes.ts';
import type { Edit } from './timeline.ts';

export function editedFields({ before, after }: Edit): FieldChange[] {
  const visible = fieldChanges(before.body, after.body).filter((field) => !isOfStatus(field));
  return [...visible, ...hiddenChanges(before, after)];
}

/** What an edit did to a workload's template, as the end of a sentence about the workload. */
export function describeTemplateEdit(edit: Edit | undefined): string {
  const fields = (edit ? fieldChanges(edit.before.body, edit.after.body) : []).filter(({ path }) =>
    path.startsWith('spec.template.'),
  );
  const image = fields.find(({ path, before, after }) => path.endsWith('.image') && before && after);
  if (image) return `went from the image ${image.before} to ${image.after}`;
  const isRestart = fields.length === 1 && fields[0]?.path.includes('/restartedAt');
  return isRestart ? 'was restarted' : 'got a new template';
}
