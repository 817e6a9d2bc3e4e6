import { addTo, installsCharts, splitInstallation } from '@sexton/model';
import type { DefaultNamespace } from './resolve.ts';

/** One object of the input. */
interface Member {
  readonly namespace: string;
  /** The installations that its manifest names. */
  readonly stated: readonly string[];
  /** Whether its manifest says that it came from a chart. */
  readonly isFromChart: boolean;
  /** The installations that the live object names. None if it is absent. */
  readonly belongsTo: readonly string[];
}

/**
 * The installations that an input stands for. Tools mark an object as they apply it, so a manifest
 * seldom says. It is then the one that the input's instance label names, or that has most of the input.
 * Absent objects count towards the total. Otherwise a second run would claim the objects that the first one kept.
 */
export function ownInstallations(members: readonly Member[], fallback: DefaultNamespace): string[] {
  const own = new Set(members.flatMap(({ stated }) => stated));
  const statedTools = new Set([...own].map(toolOf));
  const instances = [...own].filter(isInstance).map((each) => splitInstallation(each).name);
  const isChart = instances.length > 0 && members.some(({ isFromChart }) => isFromChart);
  const namespaces = new Set([
    fallback.name,
    ...(fallback.isExplicit ? [] : members.map(({ namespace }) => namespace)),
  ]);

  const holdings = new Map<string, Member[]>();
  for (const member of members) {
    for (const each of member.belongsTo) {
      // Something has labelled the object since, which says nothing about whose it is.
      if (isInstance(each) && !member.stated.some(isInstance)) own.add(each);
      else if (!statedTools.has(toolOf(each))) addTo(holdings, each, member);
    }
  }

  const named = new Set<string>();
  for (const [installation, held] of [...holdings].sort(([, a], [, b]) => b.length - a.length)) {
    const { tool, namespace, name } = splitInstallation(installation);
    const isElsewhere = installsCharts(tool) && namespace !== '' && !namespaces.has(namespace);
    // Releases in two namespaces can share a name, and then the one that has more of the input is meant.
    const isNamed = instances.includes(name) && !isElsewhere && !named.has(`${tool}:${name}`);
    const isRuledOut =
      (isElsewhere && fallback.isExplicit && !held.some((each) => each.namespace === fallback.name)) ||
      (installsCharts(tool) && isChart && !instances.some((instance) => instance.includes(name)));
    if (!isNamed && (isRuledOut || held.length * 2 <= members.length)) continue;
    own.add(installation);
    named.add(`${tool}:${name}`);
  }
  return [...own].sort();
}

function toolOf(installation: string): string {
  return splitInstallation(installation).tool;
}

function isInstance(installation: string): boolean {
  return toolOf(installation) === 'instance';
}
