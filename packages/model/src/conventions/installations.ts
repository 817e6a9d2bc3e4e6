import type { Json } from '../json/json.ts';
import type { InstallationMark, InstallationState } from './convention.ts';
import { CONVENTIONS } from './conventions.ts';

export const INSTALLATION_MARKS: readonly InstallationMark[] = CONVENTIONS.flatMap(
  ({ installations = [] }) => installations,
);

export const INSTALLATION_TOOLS: readonly string[] = INSTALLATION_MARKS.map(({ tool }) => tool);

/** The installations that an object is part of, at most one for each tool. Each is `TOOL:NAME`, as in `helm:shop/web`. */
export function installationsOf(object: Json | undefined = null): string[] {
  return INSTALLATION_MARKS.flatMap(({ tool, nameIn }) => {
    const name = nameIn(object);
    return name ? `${tool}:${name}` : [];
  });
}

export function isChartManifest(manifest: Json): boolean {
  return INSTALLATION_MARKS.some((mark) => mark.isFromChart?.(manifest));
}

/** Whether a tool installs a chart as a named release in one namespace. */
export function installsCharts(tool: string): boolean {
  return markOf(tool)?.isFromChart !== undefined;
}

/** Those of an object's installations that are not among `own`. The instance label counts only where no tool has left its own mark. */
export function otherInstallations(belongsTo: readonly string[], own: readonly string[]): string[] {
  return belongsTo.filter(
    (each) => !own.includes(each) && (belongsTo.length === 1 || splitInstallation(each).tool !== 'instance'),
  );
}

export function splitInstallation(installation: string): { tool: string; namespace: string; name: string } {
  const [, tool = '', namespace = '', name = ''] = /^([^:]*):(?:([^/]*)\/)?(.*)$/s.exec(installation) ?? [];
  return { tool, namespace, name };
}

/** Undefined for a tool that keeps none in the cluster. */
export function stateOfInstallation(installation: string): InstallationState | undefined {
  const { tool, ...name } = splitInstallation(installation);
  return markOf(tool)?.stateOf?.(name);
}

export function describeInstallation(installation: string): string {
  const { tool } = splitInstallation(installation);
  return `the ${markOf(tool)?.noun} ${installation.slice(tool.length + 1)}`;
}

function markOf(tool: string): InstallationMark | undefined {
  return INSTALLATION_MARKS.find((mark) => mark.tool === tool);
}
