import { digText, type Json, INSTALLATION_MARKS as KEYS } from '@sexton/model';

type Read = (key: string) => string | undefined;

interface Tool {
  /** What it calls an installation. */
  readonly noun: string;
  /** The name of the installation that an object's metadata puts it in. */
  nameIn(metadata: { label: Read; annotation: Read }, object: Json): string | undefined;
}

/** An installation is written `TOOL:NAME`, as in `helm:shop/web`. */
const TOOLS: Readonly<Record<string, Tool>> = {
  helm: {
    noun: 'Helm release',
    nameIn: ({ annotation }) => qualified(annotation, KEYS.helmNamespace, KEYS.helmRelease),
  },
  argocd: {
    noun: 'Argo CD application',
    nameIn: ({ label, annotation }, object) =>
      trackedBy(annotation(KEYS.argoTracking), object) ?? label(KEYS.argoInstance),
  },
  flux: {
    noun: 'Flux Kustomization',
    nameIn: ({ label }) => qualified(label, KEYS.fluxNamespace, KEYS.fluxName),
  },
  'flux-helm': {
    noun: 'Flux HelmRelease',
    nameIn: ({ label }) => qualified(label, KEYS.fluxHelmNamespace, KEYS.fluxHelmName),
  },
  kapp: { noun: 'kapp app', nameIn: ({ label }) => label(KEYS.kappApp) },
  applyset: { noun: 'ApplySet', nameIn: ({ label }) => label(KEYS.applySet) },
  // Charts set this label to their release's name, and Argo CD before version 3 to its application's.
  instance: { noun: 'instance', nameIn: ({ label }) => label(KEYS.instance) },
};

export const INSTALLATION_TOOLS = Object.keys(TOOLS);

/** The installations that an object's metadata says it is part of: at most one for each tool. */
export function installationsOf(object: Json | undefined = null): string[] {
  const metadata = {
    label: (key: string) => digText(object, 'metadata', 'labels', key),
    annotation: (key: string) => digText(object, 'metadata', 'annotations', key),
  };
  return Object.entries(TOOLS).flatMap(([tool, { nameIn }]) => {
    const name = nameIn(metadata, object);
    return name ? `${tool}:${name}` : [];
  });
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

export function describeInstallation(installation: string): string {
  const { tool } = splitInstallation(installation);
  return `the ${TOOLS[tool]?.noun} ${installation.slice(tool.length + 1)}`;
}

function qualified(read: Read, namespaceKey: string, nameKey: string): string | undefined {
  const name = read(nameKey);
  return name && [read(namespaceKey) || [], name].flat().join('/');
}

/** Argo CD ignores a tracking id that names another object, as controllers copy annotations to what they make. */
function trackedBy(id: string | undefined, object: Json): string | undefined {
  const [, application, kind, name] = /^([^:]+):[^/]*\/([^:]+):[^/]*\/(.+)$/.exec(id ?? '') ?? [];
  return kind === digText(object, 'kind') && name === digText(object, 'metadata', 'name')
    ? application
    : undefined;
}
