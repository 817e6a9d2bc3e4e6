import {
  agreesToCopy,
  annotate,
  type CloneSource,
  canonicalJson,
  copyInto,
  describeObject,
  digestOf,
  hold,
  isJsonObject,
  MARKS,
  type ObjectName,
  targetOf,
  type WriteFinding,
  wait,
} from '@sexton/model';
import { bodyOf, coverageOf, inThisEpoch, objectNamed, type Row, type View } from '@sexton/state';
import type { RenderContext, Rendered } from './render.ts';

/**
 * The copy that a rule wants of a source. Its manifest is redacted as the source's body is. While the source cannot
 * be copied, the name is still wanted, so a copy that exists stays as it is.
 */
export function cloneOf(
  view: View,
  name: CloneSource,
  namespace: string,
  { rule, object }: RenderContext,
): Rendered {
  const copy = { ...name, namespace, template: null };
  const source = sourceFor(view, name, namespace);
  if ('action' in source) return { ...copy, manifest: {}, digest: source.reason, obstacle: source };

  const body = bodyOf(view, source.uid);
  const manifest = copyInto(isJsonObject(body) ? body : {}, namespace);
  annotate(manifest, {
    [MARKS.generatedBy]: rule,
    [MARKS.generatedFor]: describeObject(object),
    [MARKS.clonedFrom]: `${name.namespace}/${name.name}`,
  });
  // A secret value can change with no trace in the body, so each version of the source is another aim.
  const digest = digestOf(canonicalJson([manifest, source.uid, source.resourceVersion]));
  return { ...copy, manifest, digest, copyOf: { target: targetOf(source), position: source.position } };
}

function sourceFor(view: View, name: ObjectName, namespace: string): Row<'objects'> | WriteFinding {
  const its = `Its source, ${describeObject(name)},`;
  const coverage = coverageOf(view, name);
  if (!coverage) return hold('out-of-view', `${its} is not watched. Add ${name.namespace} to --namespaces.`);
  if (coverage.state === 'blind') return hold('kind-blind', `${its} is of a kind that Sexton cannot see.`);
  if (coverage.livePosition === null)
    return wait('syncing', `The first list of ${name.kind} is not complete.`);
  const source = inThisEpoch(view, objectNamed(view, name));
  if (!source || source.goneAt || source.terminating)
    return hold('source-missing', `${its} does not exist. A copy that was made stays as it is.`);
  if (agreesToCopy(bodyOf(view, source.uid), namespace)) return source;
  return hold(
    'source-refuses',
    `${its} has not agreed to be copied there. Add ${namespace} to its annotation ${MARKS.cloneTo}.`,
  );
}
