import { DEFAULT_PROTECTION } from '@sexton/model';
import { type SimulatedProcess, Simulation } from '@sexton/simulator';
import { runEngine } from '../../services/cli/src/wiring/engine.ts';
import { checkLog } from './check-log.ts';
import { checkRequests } from './check-requests.ts';
import { CLEANUP } from './cleanup/story.ts';
import { KINDS } from './kinds.ts';
import { Operator } from './operator.ts';

/** A simulation with a story, and the checkers looking on. */
export class World extends Simulation {
  readonly operator = new Operator(this);
  readonly story;
  readonly deletionListeners = new Set();
  readonly writeListeners = new Set();
  /** All that was ever appended, pruned or not. */
  readonly records = [];
  /** Every write that has left a process. */
  readonly requests = [];
  readonly deletedBySexton = new Set();
  rules;
  /** Creates and patches that have been sent. */
  writes = 0;
  config;
  /** The users' controllers. */
  code = [];
  notify;
  qps = 50;
  etcdRestores = 0;
  isRewinding = false;

  constructor(
    seed: number,
    { story = CLEANUP, isCalm = false, grace = '0s', budget = { max: 1000, per: '10m' } } = {},
  ) {
    super(seed, KINDS, isCalm);
    Object.assign(this, { story, grace, budget }, checkRequests(this));
    this.rules = story.rulesFor(grace, budget);
    let fileRules = { rules: this.rules, errors: [] };
    this.config = {
      fileRules: () => {
        if (fileRules.rules !== this.rules) fileRules = { rules: this.rules, errors: [] };
        return fileRules;
      },
      protection: DEFAULT_PROTECTION,
      // Secrets are left to be listed live.
      watch: ['ConfigMap', 'ServiceAccount', 'LimitRange'],
      ignore: [],
      namespaces: [],
      redactedFields: [],
      watchTimeoutMs: 15_000,
    };
    const { database, records } = this;
    database.listeners.add(() =>
      records.push(...database.log.slice(records.length - database.head.position)),
    );
    checkLog(this);
    story.begin(this);
  }

  start(roles: string[]): SimulatedProcess {
    const { config, qps, code, notify } = this;
    const main = (ports, signal) => runEngine({ roles, config, qps, code, notify, ...ports }, signal);
    return this.run({ name: 'process', main }, roles);
  }

  /** Calls back once, at the commit of an attempt and so before its request is sent. */
  onNextAttempt(fits, then): void {
    let checked = this.records.length;
    const look = () => {
      const attempt = this.records.slice(checked).find((each) => each.type === 'attempt' && fits(each));
      checked = this.records.length;
      if (!attempt) return;
      this.database.listeners.delete(look);
      then(attempt);
    };
    this.database.listeners.add(look);
  }
}
