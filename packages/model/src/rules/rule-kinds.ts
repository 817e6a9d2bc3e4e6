import { linkSourceNamed } from '../conventions/policies.ts';
import {
  apiVersionOf,
  type Kind,
  type KindInfo,
  kindOf,
  NAMESPACE,
  PROJECT,
  splitKind,
} from '../kinds/kind.ts';
import { resolveKind, type Spellable } from '../kinds/resolve-kind.ts';
import { REFERABLE_KINDS } from '../references/reference-paths.ts';
import { canReferTo } from '../references/referring-kinds.ts';
import type { FieldError, FieldPath } from '../text/yaml-documents.ts';
import { secretReads } from './check-template.ts';
import { EVERY_KIND, matchesKind } from './match.ts';
import { type CloneSource, controllerIn, type RuleSpec, type Template, whenOf } from './rule-schema.ts';

export interface RuleKinds {
  readonly kinds: Kind[];
  /** `mayBeCustom` marks a spelling that is neither a kind of the catalog nor close to one. */
  readonly errors: (FieldError & { readonly spelling: string; readonly mayBeCustom?: boolean })[];
}

/** Offline, only a kind's names are known. */
type Known = Spellable & {
  readonly verbs?: readonly string[];
  readonly version?: string;
  readonly namespaced?: boolean;
};

/** Resolves `match.kinds` against a catalog, and checks the kinds of the templates. */
export function resolveRuleKinds(spec: RuleSpec, catalog: readonly Known[]): RuleKinds {
  const errors: RuleKinds['errors'] = [];
  const find = (path: FieldPath, spelling: string, needed: readonly string[]): Known | undefined => {
    const refuse = (message: string, mayBeCustom = false): undefined =>
      void errors.push({ path, spelling, message, mayBeCustom });
    const resolved = resolveKind(spelling, catalog);
    if (resolved.type !== 'found')
      return refuse(resolved.message, resolved.type === 'unknown' && !resolved.suggestion);
    const { kind, verbs } = resolved.info;
    if (kind === PROJECT) return refuse('Sexton knows a Project as its Namespace. Write Namespace.');
    const lacking = ['list', 'watch', ...needed].filter((verb) => verbs && !verbs.includes(verb));
    if (lacking.length > 0) return refuse(`The API server cannot ${lacking.join(' or ')} ${kind}.`);
    return resolved.info;
  };

  const { unused, triggerGone } = whenOf(spec);
  const kinds = spec.match.kinds.flatMap((spelling, index) => {
    const path = ['spec', 'match', 'kinds', index];
    const refuse = (message: string): Kind[] => {
      errors.push({ path, spelling, message });
      return [];
    };
    if (spelling === EVERY_KIND && !('when' in spec))
      return refuse(
        `A ${controllerIn(spec) ? 'controller' : 'GenerateRule'} must name the kinds of its triggers.`,
      );
    if (spelling === EVERY_KIND)
      return unused ? REFERABLE_KINDS.filter((kind) => matchesKind([spelling], kind)) : spelling;
    const kind = find(path, spelling, ['when' in spec ? 'delete' : 'patch'])?.kind;
    if (!kind || !unused || REFERABLE_KINDS.includes(kind)) return kind ?? [];
    const names = REFERABLE_KINDS.map((each) => splitKind(each).name).join(', ');
    return refuse(`Sexton cannot tell whether a ${kind} is in use. "unused" takes ${names}.`);
  });
  if (triggerGone?.from === 'Selector')
    find(['spec', 'when', 'triggerGone', 'kind'], triggerGone.kind ?? '', []);
  const triggers = errors.length === 0 ? catalog.filter(({ kind }) => kinds.includes(kind)) : [];
  for (const [index, template] of templatesOf(spec).entries()) {
    const path = ['spec', 'generate', index, 'kind'];
    const spelling = kindOf(template.apiVersion, template.kind);
    const info = find(path, spelling, ['create', 'patch', 'delete']);
    const message = info && misspelling(template, info);
    if (message) errors.push({ path, spelling, message });
    if (!info || triggers.length === 0) continue;
    for (const error of neverRendered(template, ['spec', 'generate', index], info, triggers))
      errors.push({ ...error, spelling: info.kind });
  }
  const [writing, controller] = [['create', 'patch', 'delete'], controllerIn(spec)];
  const exact = [
    ...(controller?.makes ?? []).map((kind, index) => [['spec', 'makes', index], kind, writing] as const),
    ...(controller?.reads ?? []).map((kind, index) => [['spec', 'reads', index], kind, []] as const),
    ...clonesOf(spec).map(({ kind }, index) => [['spec', 'clone', index, 'kind'], kind, writing] as const),
  ];
  for (const [path, spelling, verbs] of exact) {
    const { kind = spelling, namespaced } = find(path, spelling, verbs) ?? {};
    if (kind !== spelling) errors.push({ path, spelling, message: `Write "${kind}".` });
    else if (path[1] === 'clone' && namespaced === false)
      errors.push({
        path,
        spelling,
        message: `A ${kind} is in no namespace, so it cannot be copied to one.`,
      });
  }
  return { kinds: [...new Set(kinds)].sort(), errors };
}

/** What keeps a template from rendering for any trigger of these kinds. */
function* neverRendered(
  template: Template,
  path: FieldPath,
  info: Known,
  triggers: readonly Known[],
): Generator<FieldError> {
  const isClusterScoped = ({ kind, namespaced }: Known): boolean =>
    kind !== NAMESPACE && namespaced === false;
  if (info.namespaced && template.metadata.namespace === undefined && triggers.every(isClusterScoped)) {
    const kinds = triggers.map(({ kind }) => kind).join(' or ');
    yield {
      path: [...path, 'metadata', 'namespace'],
      message: `This field is required, as no ${kinds} is in a namespace.`,
    };
  }
  if (!triggers.every(({ kind }) => kind === 'Secret')) return;
  const [place] = secretReads(template, path);
  if (place)
    yield {
      path: place,
      message: "A placeholder cannot read a Secret's values, as Sexton does not store them.",
    };
}

/** A template is sent as it stands, and compared with the object in the version that Sexton watches. */
export function misspelling({ apiVersion, kind }: Template, info: Known): string | null {
  const version = info.version ?? apiVersion.split('/').at(-1) ?? '';
  const served = apiVersionOf({ kind: info.kind, version });
  if (kindOf(apiVersion, kind) === info.kind && apiVersion === served) return null;
  return `Write "apiVersion: ${served}" and "kind: ${info.kind.split('.')[0]}", as the API server prefers.`;
}

export function templatesOf(spec: RuleSpec | null): readonly Template[] {
  return spec && 'generate' in spec ? spec.generate : [];
}

export function clonesOf(spec: RuleSpec | null): readonly CloneSource[] {
  return (spec && 'generate' in spec && spec.clone) || [];
}

export function generatedKindsOf(spec: RuleSpec | null): Kind[] {
  return [
    ...(controllerIn(spec)?.makes ?? []),
    ...templatesOf(spec).map(({ apiVersion, kind }) => kindOf(apiVersion, kind)),
    ...clonesOf(spec).map(({ kind }) => kind),
  ];
}

/** A controller that does not say what it makes can make anything. */
export function makesAnyKind(spec: RuleSpec | null): boolean {
  const controller = controllerIn(spec);
  return controller !== undefined && controller.makes === undefined;
}

/** All that a rule says about kinds. While this stays the same, so do the kinds that it was resolved to. */
export function spellingsOf(spec: RuleSpec): unknown {
  return [
    spec.match.kinds,
    Boolean(whenOf(spec).unused),
    selectedKindOf(spec) ?? null,
    clonesOf(spec).map(({ kind }) => kind),
    [controllerIn(spec)?.makes ?? null, controllerIn(spec)?.reads ?? null],
    templatesOf(spec).map(({ apiVersion, kind, metadata }) => [
      apiVersion,
      kind,
      metadata.namespace === undefined,
    ]),
  ];
}

export interface ResolvedRule {
  readonly spec: RuleSpec;
  /** What `match.kinds` came to. */
  readonly kinds: readonly Kind[];
}

/** The kinds that have to be watched for a rule, as far as the rule itself says. Its objects name their triggers'. */
export function kindsNeededBy({ spec, kinds }: ResolvedRule, catalog: readonly KindInfo[]): Kind[] {
  const { triggerGone, unused } = whenOf(spec);
  const policies = linkSourceNamed(triggerGone?.from)?.policyKinds ?? [];
  const selected = resolveKind(selectedKindOf(spec) ?? '', catalog);
  const referrers = unused ? catalog.filter((info) => kinds.some((kind) => canReferTo(info, kind))) : [];
  return [
    ...kinds,
    ...generatedKindsOf(spec),
    ...(controllerIn(spec)?.reads ?? []),
    ...policies,
    ...(selected.type === 'found' ? [selected.info.kind] : []),
    ...referrers.map(({ kind }) => kind),
  ];
}

/** The kind of the triggers that a rule selects by label, as the rule spells it. */
export function selectedKindOf(spec: RuleSpec): string | undefined {
  const { triggerGone } = whenOf(spec);
  return triggerGone?.from === 'Selector' ? triggerGone.kind : undefined;
}
