import {
  annotationOf,
  clip,
  dig,
  digText,
  type FieldPath,
  type FileFinding,
  formatFinding,
  handsOffMarkOf,
  installationsOf,
  isChartManifest,
  isJsonObject,
  type Json,
  joinKind,
  type Kind,
  kindDefinedIn,
  kindOf,
  NAMESPACE_NAME,
  type Named,
  OBJECT_NAME,
  type ObjectName,
  Problem,
  type TextFile,
  type YamlDocument,
  yamlDocuments,
} from '@sexton/model';

export const MAX_INPUT_BYTES = 64 * 1024 * 1024;
/** A plan is one record. */
export const MAX_MANIFESTS = 20_000;
export const DEPENDS_ON = 'config.kubernetes.io/depends-on';

/** What a teardown needs of one document. Its kind is as it was written, and its namespace may be left out. */
export interface Manifest extends ObjectName {
  readonly dependsOn: readonly ObjectName[];
  /** For a CRD. */
  readonly defines: { readonly kind: Kind; readonly namespaced: boolean } | null;
  /** The installations that its own labels and annotations name. */
  readonly installations: readonly string[];
  readonly isFromChart: boolean;
  /** The key of a mark that tells the installer to leave the object alone. */
  readonly handsOffMark: string | null;
  readonly role?: Named['role'];
  /** Its file and line. */
  readonly source: string;
}

export interface ReadManifests {
  readonly manifests: Manifest[];
  readonly errors: FileFinding[];
}

type Locate = (path: FieldPath, message: string) => FileFinding;

/** Every scalar stays text, so that a name such as `0755` or `no` is that name. As with kubectl, a repeated key's last value counts. */
const AS_TEXT = { schema: 'failsafe', customTags: ['null' as const], uniqueKeys: false };

/** Reads what kubectl would: YAML or JSON, any number of documents, and lists. */
export function readManifests(files: readonly TextFile[]): ReadManifests {
  const found: ReadManifests = { manifests: [], errors: [] };
  for (const file of files) {
    for (const document of yamlDocuments(file, AS_TEXT)) {
      if ('content' in document) collect(document, [], document.content as Json, {}, found);
      else found.errors.push(document);
    }
  }
  return found;
}

/** The items of a list that the API server sent have no kind of their own. */
function collect(
  document: YamlDocument,
  root: FieldPath,
  given: Json,
  implied: Record<string, string>,
  found: ReadManifests,
): void {
  const locate: Locate = (path, message) => document.locate(root, path, message);
  if (!isJsonObject(given)) {
    found.errors.push(locate([], 'Expected a manifest, with an apiVersion, a kind and a name.'));
    return;
  }
  const content = { ...implied, ...given };
  const [apiVersion = '', kind = ''] = [digText(content, 'apiVersion'), digText(content, 'kind')];
  const items = dig(content, 'items') ?? [];
  const isList =
    /list$/i.test(kind) && Array.isArray(items) && dig(content, 'metadata', 'name') === undefined;
  if (isList && root.length < 20) {
    const ofItems =
      kind.length > 'List'.length ? { apiVersion, kind: kind.slice(0, -'List'.length) } : undefined;
    for (const [index, item] of items.entries())
      collect(document, [...root, 'items', index], item, ofItems ?? {}, found);
    return;
  }
  const errors = [...errorsIn(content, locate)];
  found.errors.push(...errors);
  if (errors.length === 0) found.manifests.push(toManifest(content, locate));
}

function* errorsIn(content: Json, locate: Locate): Generator<FileFinding> {
  if (digText(content, 'apiVersion')?.startsWith('kustomize.config.k8s.io/')) {
    yield locate([], 'This is a kustomization. Build it first: kubectl kustomize DIR | sexton teardown -f -');
    return;
  }
  const fields: [string[], RegExp, string][] = [
    [['apiVersion'], /^([a-z0-9.-]{1,253}\/)?v[a-z0-9]{1,62}$/i, 'an apiVersion, such as v1 or apps/v1'],
    [['kind'], /^[a-z][a-z0-9-]{0,62}$/i, 'a kind'],
    [['metadata', 'name'], OBJECT_NAME, "an object's name"],
    [['metadata', 'namespace'], NAMESPACE_NAME, 'a namespace'],
  ];
  for (const [path, form, what] of fields) {
    const value = dig(content, ...path) ?? '';
    if (value === '' && path[1] === 'namespace') continue;
    if (value === '') {
      const isGenerated = path[1] === 'name' && dig(content, 'metadata', 'generateName');
      const advice = 'With generateName, nothing says which object is meant. Give its name.';
      yield locate(path, isGenerated ? advice : 'This field is required.');
      return;
    }
    if (typeof value !== 'string')
      yield locate(path, `Expected ${what}. If this is a Helm template, render it first.`);
    else if (!form.test(value)) yield locate(path, `"${clip(value, 80)}" is not ${what}.`);
  }
  const unreadable = referencesIn(content).find((reference) => !parseReference(reference));
  if (unreadable !== undefined) {
    const message = `Cannot read "${clip(unreadable, 100)}". Write GROUP/KIND/NAME or GROUP/namespaces/NAMESPACE/KIND/NAME, with no group for a core kind.`;
    yield locate(['metadata', 'annotations', DEPENDS_ON], message);
  }
}

function toManifest(content: Json, locate: Locate): Manifest {
  const text = (...path: string[]): string => digText(content, ...path) ?? '';
  const { file, line } = locate([], '');
  const isCrd = text('kind').toLowerCase() === 'customresourcedefinition';
  return {
    kind: kindOf(text('apiVersion').toLowerCase(), text('kind')),
    namespace: text('metadata', 'namespace'),
    name: text('metadata', 'name'),
    dependsOn: referencesIn(content).flatMap((reference) => parseReference(reference) ?? []),
    defines: isCrd ? { kind: kindDefinedIn(content), namespaced: text('spec', 'scope') !== 'Cluster' } : null,
    installations: installationsOf(content),
    isFromChart: isChartManifest(content),
    handsOffMark: handsOffMarkOf(content),
    source: `${file}:${line}`,
  };
}

function referencesIn(content: Json): string[] {
  return (annotationOf(content, DEPENDS_ON) ?? '').split(',').flatMap((each) => each.trim() || []);
}

function parseReference(reference: string): ObjectName | null {
  const [, group, namespace = '', kind, name] =
    /^([^/]*)\/(?:namespaces\/([^/]+)\/)?([^/]+)\/([^/]+)$/.exec(reference) ?? [];
  return group === undefined || !kind || !name ? null : { kind: joinKind(kind, group), namespace, name };
}

const MAX_ERRORS_SHOWN = 50;

export function refuseInput(errors: readonly FileFinding[]): void {
  if (errors.length === 0) return;
  const lines = errors.slice(0, MAX_ERRORS_SHOWN).map(formatFinding);
  if (errors.length > lines.length) lines.push(`and ${errors.length - lines.length} more`);
  throw new Problem('input', ['The input is not valid, so nothing was deleted.', ...lines].join('\n'));
}
