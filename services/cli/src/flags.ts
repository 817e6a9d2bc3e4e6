import { InvalidArgumentError, Option } from 'commander';

export const ROLES = ['watcher', 'planner', 'worker', 'api'] as const;
export type Role = (typeof ROLES)[number];

export const DEFAULT_QPS = 50;
export const DEFAULT_WATCH_TIMEOUT = '30s';

export interface OutputFlags {
  readonly output: 'text' | 'json';
}

export interface ClusterFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
}

export interface StoreFlags extends ClusterFlags {
  readonly store?: string;
  readonly storeCa?: string;
}

export interface SourceFlags extends StoreFlags, OutputFlags {
  readonly server?: string;
  readonly token?: string;
}

export interface ProtectionFlags {
  readonly protect?: string[];
  readonly unprotect?: string[];
  readonly skipLists?: string[];
}

export interface SelectionFlags {
  readonly watch?: string[];
  readonly ignore?: string[];
  readonly namespaces?: string[];
}

export interface TeardownFlags extends StoreFlags, OutputFlags, ProtectionFlags {
  readonly filename?: string[];
  readonly release?: string;
  readonly skipHooks?: boolean;
  readonly keepExtras?: boolean;
  readonly recursive?: boolean;
  readonly namespace?: string;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly deleteExtras?: boolean;
  readonly strandFinalizers?: boolean;
  readonly installation?: string[];
  readonly sealTo?: string[];
  readonly timeout: string;
  readonly qps: number;
}

export interface ControllerFlags {
  readonly controller?: string[];
}

export interface RunFlags extends StoreFlags, OutputFlags, ControllerFlags, SelectionFlags, ProtectionFlags {
  readonly redis?: string;
  readonly redisCa?: string;
  readonly rules?: string[];
  readonly redact?: string[];
  readonly sealTo?: string[];
  readonly ownNamespace?: string;
  readonly roles?: string[];
  readonly retain?: string;
  readonly listen?: string;
  readonly auth?: 'none' | 'kubernetes';
  readonly basePath?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly auditTokenFile?: string;
  readonly notifyWebhook?: string;
  readonly notifySecretFile?: string;
  readonly notifySlack?: string;
  readonly notifyDeletions?: boolean;
  readonly notifyExpiring?: string;
  readonly events?: boolean;
  readonly qps: number;
  readonly watchTimeout: string;
  readonly logLevel: string;
}

/** A flag that can also be set by its SEXTON_* variable. */
export function flag(syntax: string, description: string): Option {
  const option = new Option(syntax, description);
  return option.env(`SEXTON_${option.name().toUpperCase().replaceAll('-', '_')}`);
}

/** A flag with no value. Commander would take SEXTON_YES=false for a yes. */
export function switchFlag(syntax: string, description: string): Option {
  const option = flag(syntax, description);
  const variable = option.envVar ?? '';
  if (!/^(1|true|yes)$/i.test(process.env[variable] ?? '')) delete process.env[variable];
  return option;
}

/** Up to a comma that is not within double quotes or brackets, as in `ConfigMap:data["a,b"]`. */
const LIST_ITEM = /(?:"[^"]*"|\['[^']*'\]|\[[^\]"']*\]|[^,])+/g;

/** A flag that can be repeated, and takes several values with commas between. As for kubectl, a whole value can be in double quotes. */
export function listFlag(syntax: string, description: string): Option {
  return flag(syntax, description).argParser((text: string, earlier: string[] = []) => {
    const values = (text.match(LIST_ITEM) ?? []).flatMap(
      (value) => value.trim().replace(/^"([^"]*)"$/, '$1') || [],
    );
    // An unset variable in a script must not quietly widen the flag to everything.
    if (values.length === 0) throw new InvalidArgumentError('It must not be empty.');
    return [...earlier, ...values];
  });
}

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export function positiveNumber(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

export function outputFlag(...more: string[]): Option {
  return flag('-o, --output <format>', 'the format of the output')
    .choices(['text', 'json', ...more])
    .default('text');
}

export function storeFlags(): Option[] {
  return [
    flag(
      '--store <dir|url|file>',
      'a folder, a postgres:// URL, or an exported file to read (default: a folder for the kubeconfig context)',
    ),
    flag('--store-ca <file>', 'reach PostgreSQL only over TLS, and trust this authority'),
    ...clusterFlags(),
  ];
}

export function clusterFlags(): Option[] {
  return [
    flag('--kubeconfig <file>', 'the kubeconfig (default: as for kubectl)'),
    flag('--context <name>', 'the kubeconfig context (default: the current one)'),
  ];
}

export function selectionFlags(): Option[] {
  return [
    listFlag('--watch <kinds>', 'kinds to record (default: all but Events and Leases)'),
    listFlag('--ignore <kinds>', 'kinds to leave out on purpose, unless a rule names them'),
    listFlag('--namespaces <names>', 'record only these namespaces (default: all)'),
  ];
}

export function sourceFlags(...moreFormats: string[]): Option[] {
  return [
    flag('--server <url>', "ask a running Sexton's API instead of a store"),
    flag('--token <token>', 'a Kubernetes token for that API, if it takes one'),
    ...storeFlags(),
    outputFlag(...moreFormats),
  ];
}

export function qpsFlag(
  rate = DEFAULT_QPS,
  meaning = 'writes and live reads a second, for this process',
): Option {
  return flag('--qps <rate>', meaning).argParser(positiveNumber).default(rate);
}

export function sealFlag(): Option {
  return listFlag(
    '--seal-to <age-key>',
    'also store secret values, encrypted to this public key, for restore',
  );
}

export function controllerFlag(purpose: string): Option {
  return listFlag('--controller <file>', `a controller in TypeScript or JavaScript, ${purpose}`);
}

export function pageFlags(usual = '50, or 500 as JSON'): Option[] {
  return [
    flag('--limit <count>', `how many to list (default: ${usual})`).argParser(wholeNumber),
    flag('--cursor <next>', 'continue from an earlier page'),
  ];
}

export function protectionFlags(): Option[] {
  return [
    listFlag('--protect <objects>', 'never delete these: KIND, KIND/NAME or KIND/NAMESPACE/NAME'),
    listFlag('--unprotect <objects>', 'lift the default protection from these'),
    listFlag('--skip-lists <kinds>', 'kinds not to list for what would go with an object; * is all'),
  ];
}
