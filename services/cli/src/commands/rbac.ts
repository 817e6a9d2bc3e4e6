import type { Discovery } from '@sexton/engine';
import { NoKubeconfig } from '@sexton/kube';
import { loadControllers } from '@sexton/loader';
import {
  BUILT_IN_KINDS,
  bindingOf,
  eventNeeds,
  type FileRule,
  type KindInfo,
  kindsNeededBy,
  NAMESPACE_NAME,
  OWN_RIGHTS,
  Problem,
  type RbacObject,
  type ResolvedRule,
  RULE_KINDS,
  readingNeeds,
  readRuleFiles,
  resolveRuleKinds,
  rolesFor,
  type Selection,
  type Subject,
  uniqueBy,
  writingNeeds,
  writingScopes,
} from '@sexton/model';
import type { ClusterFlags, ControllerFlags, OutputFlags, SelectionFlags } from '../flags.ts';
import { readRulePaths } from '../input/read-paths.ts';
import { strictKindFinder } from '../settings/kinds-in-flags.ts';
import { requireValidRules } from '../settings/run-settings.ts';
import { readSelection, resolveSelection } from '../settings/selection-flags.ts';
import { notesOnRoles } from '../text/notes-on-roles.ts';
import { print, printNotes } from '../text/output.ts';
import { renderManifests } from '../text/render-manifests.ts';
import { reachCluster } from '../wiring/open-cluster.ts';

interface RbacFlags extends ClusterFlags, ControllerFlags, SelectionFlags, OutputFlags {
  readonly rules?: string[];
  readonly serviceAccount: string;
  readonly readSecrets?: boolean;
  readonly events?: boolean;
}

const SECRET = 'Secret';
/** With this label, Sexton counts them as its own installation, and protects them. */
const LABELS = { 'app.kubernetes.io/name': 'sexton' };

/** Only a cluster can say which kinds have a namespace, so without one every role is cluster-wide. */
const WITHOUT_CLUSTER: readonly KindInfo[] = BUILT_IN_KINDS.map((names) => ({
  ...names,
  version: 'v1',
  namespaced: false,
  categories: [],
  verbs: ['create', 'delete', 'get', 'list', 'patch', 'watch'],
}));

export async function rbac(flags: RbacFlags): Promise<number> {
  const subject = readSubject(flags.serviceAccount);
  const spelled = readSelection(flags);
  const { rules: fileRules, errors } = readRuleFiles(
    await readRulePaths(flags.rules ?? []),
    await loadControllers(flags.controller ?? []),
  );
  requireValidRules(errors);

  const discovery = await discoverIfAny(flags);
  // The CRDs may be installed after the roles.
  const known = [
    ...WITHOUT_CLUSTER.filter(({ kind }) => !discovery || RULE_KINDS.includes(kind)),
    ...(discovery?.kinds ?? []),
  ];
  const catalog = uniqueBy(known, ({ kind }) => kind);
  const rules = resolveRules(fileRules, discovery ? catalog : BUILT_IN_KINDS);
  const chosen = resolveSelection(spelled, strictKindFinder(catalog));
  const selection = flags.readSecrets ? chosen : withoutSecrets(chosen, rules, catalog);

  const named = (suffix: string) => (): { name: string; labels: object } => ({
    name: `${subject.name}-${suffix}`,
    labels: LABELS,
  });
  const { verb, ...viewed } = OWN_RIGHTS.view;
  const writes = writingNeeds(catalog, selection, rules);
  const items: RbacObject[] = [
    ...rolesFor(readingNeeds(catalog, selection, rules), subject, named('read')),
    ...rolesFor(writes, subject, named('write'), writingScopes(selection, rules)),
    ...rolesFor(flags.events ? eventNeeds(selection) : [], subject, named('events')),
    bindingOf('ClusterRole', 'system:auth-delegator', named('review-tokens')(), subject),
    ...rolesFor([{ ...viewed, verbs: [verb], namespace: '' }], undefined, named('viewer')),
  ];
  print(flags, { apiVersion: 'v1', kind: 'List', items }, () => renderManifests(items));
  printNotes(notesOnRoles(discovery, selection, fileRules, writes).map((note) => `Note: ${note}`));
  return 0;
}

function readSubject(text: string): Subject {
  const [, namespace = '', name] = /^([^/:]+)[/:]([a-z0-9][a-z0-9.-]{0,200})$/.exec(text) ?? [];
  if (name && NAMESPACE_NAME.test(namespace)) return { kind: 'ServiceAccount', namespace, name };
  throw new Problem('input', `--service-account takes NAMESPACE/NAME, not "${text}".`);
}

/** Only --read-secrets grants the right to read Secrets. A rule alone never does. */
function withoutSecrets(
  selection: Selection,
  rules: readonly (ResolvedRule & FileRule)[],
  catalog: readonly KindInfo[],
): Selection {
  const neededBy = rules
    .filter((rule) => kindsNeededBy(rule, catalog).includes(SECRET))
    .map(({ name }) => name);
  if (selection.watch?.includes(SECRET)) neededBy.push('--watch');
  if (neededBy.length > 0)
    throw new Problem(
      'input',
      `The right to read Secrets, values and all, is needed for ${neededBy.join(', ')}. Add --read-secrets to grant it.`,
    );
  return { ...selection, ignore: [...new Set([...selection.ignore, SECRET])] };
}

async function discoverIfAny(flags: RbacFlags): Promise<Discovery | null> {
  try {
    return (await reachCluster(flags, new AbortController().signal)).discovery;
  } catch (error) {
    if (error instanceof NoKubeconfig && !flags.context && !flags.namespaces) return null;
    throw error;
  }
}

function resolveRules(
  rules: readonly FileRule[],
  catalog: Parameters<typeof resolveRuleKinds>[1],
): (ResolvedRule & FileRule)[] {
  const resolved = rules.map((rule) => ({ ...rule, ...resolveRuleKinds(rule.spec, catalog) }));
  requireValidRules(
    resolved.flatMap(({ errors, locate }) => errors.map(({ path, message }) => locate(path, message))),
  );
  return resolved;
}
