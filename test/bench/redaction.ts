import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { redact } from '@sexton/model';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { programsOf } from '../support/programs.ts';

/*
 * Lists what redaction misses and what it takes in some Helm charts: npx tsx test/bench/redaction.ts [--held-out] CHART...
 * A canary goes into each value that a chart's README describes as a secret. The value's own name plays no part in that.
 * Both lists need reading: a description can mislead, and many charts have a real password as a default.
 */

const DESCRIBES_SECRET =
  /password|passphrase|token\b|(secret|access|api|private|licen[sc]e|encryption|signing|account|shared|master)[ -]?key|(client|shared|jwt|cookie|session|webhook|app|application|oauth) secret/i;
const DESCRIBES_SETTING =
  /existing|\bnames?\b|\bpaths?\b|\bfiles?\b|enabl|disabl|whether|\bif true|\bkeys? (in|of|within|inside|from|to be|containing|that|holding|used to (get|retr))|secret (containing|with|that|which|holding|where|to (get|use|read))|\burl\b|endpoint|\bid\b|annotations|labels|allow|mount|expir|length|policy|\bjob|\btype\b|user ?name|image|ttl|method|configmap|probe/i;
const LENIENT = { uniqueKeys: false, logLevel: 'silent' } as const;

const { values: flags, positionals } = parseArgs({
  options: { 'held-out': { type: 'boolean' } },
  allowPositionals: true,
});
const { helm } = await programsOf('helm');
const home = mkdtempSync(join(tmpdir(), 'sexton-charts-'));
const totals = new Map();
const count = (what, amount = 1) => totals.set(what, (totals.get(what) ?? 0) + amount);
const textIn = (folder, file) =>
  existsSync(join(folder, file)) ? readFileSync(join(folder, file), 'utf8') : '';

/** Without its subcharts, which would have to be downloaded, but for Bitnami's library beside it. */
function render(folder, values) {
  const [copy, library] = [join(home, 'chart'), join(folder, '..', 'common')];
  rmSync(copy, { recursive: true, force: true });
  cpSync(folder, copy, {
    recursive: true,
    filter: (file) => !/(requirements\.\w+|schema\.json|NOTES\.txt)$/.test(file),
  });
  const { dependencies, kubeVersion: _, ...chart } = parse(textIn(folder, 'Chart.yaml'), LENIENT);
  if (dependencies?.some(({ name }) => name === 'common') && existsSync(library))
    cpSync(library, join(copy, 'charts/common'), { recursive: true });
  writeFileSync(join(copy, 'Chart.yaml'), stringify(chart));
  const options = { input: JSON.stringify(values), env: { HOME: home }, maxBuffer: 1e8 };
  const { stdout } = spawnSync(
    helm,
    ['template', 'r', copy, '-f', '-', '--kubeconfig', join(home, 'none')],
    options,
  );
  return parseAllDocuments(String(stdout), LENIENT)
    .map((document) => (document.errors.length === 0 ? document.toJS() : null))
    .filter((object) => object?.kind);
}

/** The rows of the README's tables of values that describe a secret. */
function documentedSecrets(folder, values) {
  const rows = textIn(folder, 'README.md')
    .split('\n')
    .map((line) =>
      line
        .replace(/^\s*\|/, '')
        .split('|')
        .map((cell) => cell.trim()),
    )
    .filter((cells) => cells.length >= 3)
    .map(([path, second, , fourth = '']) => [
      path.replaceAll('`', ''),
      /^(string|bool|int|list|object)$/.test(second) ? fourth : second,
    ]);
  return [...new Map(rows)].filter(([path, description]) => {
    const given = path.split('.').reduce((node, key) => node?.[key], values) ?? '';
    const isText = typeof given === 'string' && !/^(yes|no|true|false)$/.test(given);
    return (
      /^[\w.-]+$/.test(path) &&
      isText &&
      DESCRIBES_SECRET.test(description) &&
      !DESCRIBES_SETTING.test(description)
    );
  });
}

function plant(values, [key, ...rest], canary) {
  const inner = typeof values[key] === 'object' ? values[key] : null;
  return { ...values, [key]: rest.length === 0 ? canary : plant(inner ?? {}, rest, canary) };
}

function findMisses(folder, values) {
  // A weak password, which no shape gives away.
  const canaries = documentedSecrets(folder, values).map((row, index) => [
    `tulip${100 + index}horse`,
    ...row,
  ]);
  if (canaries.length === 0) return;
  const planted = (start) =>
    canaries.reduce((all, [canary, path]) => plant(all, path.split('.'), canary), start);
  const objects = render(folder, planted({}));
  const files = objects
    .filter(({ kind }) => kind === 'Secret')
    .flatMap(({ data, stringData }) => [
      ...Object.values(stringData ?? {}).map(String),
      ...Object.values(data ?? {}).map((value) => Buffer.from(String(value), 'base64').toString()),
    ]);
  const places = {
    'values as fields': { spec: { values: planted(values) } },
    'values as text': { spec: { values: stringify(planted(values), { aliasDuplicateObjects: false }) } },
    'rendered objects': { items: objects.filter(({ kind }) => kind !== 'Secret') },
    "Secrets' files, as a ConfigMap": { data: { ...files.filter((file) => file.length > 30) } },
  };
  for (const [place, object] of Object.entries(places)) {
    const before = JSON.stringify(object);
    const copy = JSON.parse(before);
    redact(copy, []);
    const after = JSON.stringify(copy);
    for (const [canary, path, description] of canaries.filter(([each]) => before.includes(each))) {
      count(`canaries in ${place}`);
      if (!after.includes(canary)) continue;
      count(`missed in ${place}`);
      console.log(['missed', place, basename(folder), path, description].join('\t'));
    }
  }
}

function findTaken(folder, values) {
  const places = {
    'rendered objects': render(folder, {}).filter(({ kind }) => kind !== 'Secret'),
    'sets of values': [{ spec: { values } }],
  };
  for (const [place, objects] of Object.entries(places)) {
    count(`${place} with their defaults`, objects.length);
    for (const object of objects) {
      const pointers = redact(structuredClone(object), []);
      if (pointers.length > 0)
        console.log(['redacted', place, basename(folder), object.metadata?.name, ...pointers].join('\t'));
      count(`${place} with something redacted`, Math.sign(pointers.length));
    }
  }
}

try {
  // The patterns were written with the other half of the charts in view.
  const isHeldOut = (folder) =>
    createHash('sha256')
      .update(`${basename(folder)}.json`)
      .digest()[0] %
      2 ===
    1;
  for (const folder of positionals.filter(
    (each) => textIn(each, 'values.yaml') && (!flags['held-out'] || isHeldOut(each)),
  )) {
    const values = parse(textIn(folder, 'values.yaml'), LENIENT) ?? {};
    count('charts');
    findMisses(folder, values);
    findTaken(folder, values);
  }
  console.table(Object.fromEntries([...totals].sort()));
} finally {
  rmSync(home, { recursive: true });
}
