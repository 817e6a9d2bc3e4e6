import { BUILT_IN_KINDS, type KindInfo, kindOf, RULE_KINDS, uniqueBy } from '@sexton/model';
import type { TestObject, TestOptions } from '@sexton/sdk';

const SERVED = { categories: [], verbs: ['create', 'delete', 'get', 'list', 'patch', 'watch'] };

/** The kinds of a test's cluster: the built-in ones, and the custom ones that the test names or has an object of. */
export function kindsFor(
  objects: readonly TestObject[],
  named: NonNullable<TestOptions['kinds']>,
): KindInfo[] {
  const shown = objects.map(({ apiVersion, kind, metadata }) => ({
    apiVersion,
    kind,
    namespaced: metadata.namespace !== undefined,
  }));
  const custom = [...shown, ...named].map(({ apiVersion, kind, namespaced = true }) => ({
    kind: kindOf(apiVersion, kind),
    version: apiVersion.split('/').at(-1) ?? '',
    plural: `${kind.toLowerCase()}s`,
    shortNames: [],
    namespaced,
  }));
  const builtIn = BUILT_IN_KINDS.filter(({ kind }) => !RULE_KINDS.includes(kind)).map((names) => ({
    ...names,
    version: names.kind === 'HorizontalPodAutoscaler.autoscaling' ? 'v2' : 'v1',
  }));
  return uniqueBy([...custom, ...builtIn], ({ kind }) => kind).map((info) => ({ ...info, ...SERVED }));
}
