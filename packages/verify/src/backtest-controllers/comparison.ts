import { type CodeFinder, decideReconciliations, reconcileController } from '@sexton/controllers';
import { type ControllerCode, toDecision } from '@sexton/engine';
import { foldPage, type Partition } from '@sexton/log';
import {
  addTo,
  controllerIn,
  DECIDER_VERSION,
  type Decision,
  type Entry,
  type Instant,
  isDecisionOf,
  type LogRecord,
  type RecordOf,
  type RuleVersion,
} from '@sexton/model';
import { fold, type Row, reconciliationOf, rowOf, WHOLE } from '@sexton/state';
import { TrackedTables } from '../tracked-tables.ts';
import { Differences, type Run } from './differences.ts';

/** The planner had no answer from the code, so there is nothing to compare with. */
const NO_ANSWER = ['timed-out', 'other-code'];

/** The log's projections with the new code's runs in place of the recorded ones, which are kept beside them. */
export class Comparison {
  readonly differences = new Differences();
  readonly triggers = new Set<string>();
  /** For each controller, the hashes of its code, the one in force last. Null stands for a time without it. */
  readonly recorded = new Map<string, (string | null)[]>();
  readonly tables: TrackedTables;
  runs = 0;
  readonly #rules: readonly RuleVersion[];
  readonly #codeFor: CodeFinder;
  readonly #controller: ReturnType<typeof reconcileController>;
  readonly #old = new Map<string, Run>();
  /** The triggers on which either code has run since they were last compared. */
  readonly #touched = new Set<string>();
  #hasBegun = false;

  constructor(rules: readonly RuleVersion[], code: readonly ControllerCode[]) {
    this.#rules = rules;
    this.#codeFor = (rule) => code.find(({ name }) => name === rule.name);
    this.#controller = reconcileController(this.#codeFor);
    this.tables = new TrackedTables([this.#controller]);
  }

  startFrom(partitions: readonly Partition[]): void {
    const isOfRuns = ({ table }: Partition): boolean =>
      table === 'reconciliations' || table === 'dependencies';
    foldPage(this.tables, { partitions: partitions.filter((each) => !isOfRuns(each)), records: [] });
    for (const { table, rows } of partitions) {
      if (table === 'reconciliations')
        for (const row of rows as Row<'reconciliations'>[]) this.#old.set(`${row.uid}/${row.rule}`, row);
      if (table !== 'rules') continue;
      for (const { name, spec } of rows as Row<'rules'>[])
        this.#noteCode(name, controllerIn(spec)?.hash ?? null);
      this.tables.set('rules', WHOLE, []);
    }
  }

  take(record: LogRecord): void {
    const { entry } = record;
    if (entry.type === 'rule' || entry.type === 'rule-removed')
      this.#noteCode(entry.name, (entry.type === 'rule' && controllerIn(entry.spec)?.hash) || null);
    else if (isDecisionOf(entry, 'reconcile')) this.#takeRun(entry);
    else fold(this.tables, record);
    if (entry.type === 'gone' && this.triggers.has(entry.uid)) this.#touched.add(entry.uid);
  }

  /** The new code runs wherever the old did, at the same basis and time, so that both see one state and one `now`. */
  run(
    { basis, time, settled }: Pick<RecordOf<'step'>['entry'], 'basis' | 'time' | 'settled'>,
    uids: readonly string[],
  ): void {
    if (!this.#hasBegun) this.#begin(basis, time);
    for (const uid of uids) this.#force(uid, basis, time);
    if (settled) for (const decision of this.tables.allChanges(basis, time)) this.#record(decision);
  }

  /** Only after a settled step have both had their say on everything. */
  compare(at: Instant, position: number): void {
    for (const uid of this.#touched) {
      const trigger = rowOf(this.tables, 'objects', uid);
      for (const { name } of trigger ? this.#rules : []) {
        const isOver = trigger?.goneAt || trigger?.terminating;
        const [old, fresh] = isOver
          ? []
          : [this.#old.get(`${uid}/${name}`), reconciliationOf(this.tables, uid, name)];
        const isAway = this.recorded.get(name)?.at(-1) === null;
        if (isOver) this.#old.delete(`${uid}/${name}`);
        if (trigger && !isAway && !NO_ANSWER.includes(old?.reason ?? ''))
          this.differences.compare(this.tables, name, trigger, [old, fresh], { at, position });
      }
    }
    this.#touched.clear();
  }

  #begin(position: number, at: Instant): void {
    this.#hasBegun = true;
    for (const rule of this.#rules) this.#fold({ type: 'rule', ...rule }, position, at);
    for (const [name, hashes] of this.recorded) this.recorded.set(name, hashes.slice(-1));
    for (const [key, old] of this.#old)
      this.#force(key.slice(0, key.lastIndexOf('/')), position, old?.time ?? at);
  }

  #force(uid: string, basis: number, time: Instant): void {
    const given = {
      view: this.tables,
      time,
      decider: DECIDER_VERSION,
      codeFor: this.#codeFor,
      isForced: true,
    };
    this.#touched.add(uid);
    for (const verdict of decideReconciliations(given, uid))
      this.#record(toDecision(this.#controller, verdict, basis, time));
  }

  #record(decision: Decision): void {
    const uid = decision.target.uid ?? '';
    this.#fold(decision, decision.basis, decision.time);
    this.#touched.add(uid);
    if (decision.reason === 'unmatched') return;
    this.triggers.add(uid);
    this.runs += 1;
  }

  #takeRun(run: Extract<Decision, { controller: 'reconcile' }>): void {
    const key = `${run.target.uid}/${run.rule}`;
    const output = run.outputDigest && (run.output ?? this.#old.get(key)?.output ?? null);
    if (run.reason === 'unmatched') this.#old.delete(key);
    else this.#old.set(key, { reason: run.reason, detail: run.detail, output, time: run.time });
    this.#touched.add(run.target.uid);
  }

  #noteCode(name: string, hash: string | null): void {
    if (hash !== null || this.recorded.has(name)) addTo(this.recorded, name, hash);
  }

  #fold(entry: Entry, position: number, at: Instant): void {
    fold(this.tables, { position, at, entry, body: null, build: '', process: '' });
  }
}
