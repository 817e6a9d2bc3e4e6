import { DEFAULT_PROTECTION, plus } from '@sexton/model';
import { MemoryDatabase } from '../../packages/store/src/memory/memory-store.ts';
import { runEngine } from '../../services/cli/src/wiring/engine.ts';
import { ApiServer } from './api-server.ts';
import { checkLog } from './check-log.ts';
import { checkRequests } from './check-requests.ts';
import { CLEANUP } from './cleanup/story.ts';
import { Operator } from './operator.ts';
import { Random } from './random.ts';
import { SimulatedProcess } from './simulated-process.ts';
import { Timeline } from './timeline.ts';
import { Weather } from './weather.ts';

/** A cluster, a database, and the Sexton processes between them, with the checkers looking on. */
export class World {
  readonly timeline = new Timeline();
  readonly database = new MemoryDatabase();
  /** How far the API server's clock is behind Sexton's. */
  skewMs = 0;
  readonly server = new ApiServer(() => plus(this.timeline.now(), -this.skewMs));
  readonly operator = new Operator(this);
  readonly story;
  readonly deletionListeners = new Set();
  readonly writeListeners = new Set();
  readonly consumers = new Set();
  readonly violations = [];
  /** All that was ever appended, pruned or not. */
  readonly records = [];
  /** Every write that has left a process. */
  readonly requests = [];
  readonly deletedBySexton = new Set();
  readonly random: Random;
  readonly weather: Weather;
  rules;
  /** Creates and patches that have been sent. */
  writes = 0;
  processes: SimulatedProcess[] = [];
  config;
  qps = 50;
  etcdRestores = 0;
  isRewinding = false;
  #started = 0;

  constructor(
    seed: number,
    { story = CLEANUP, isCalm = false, grace = '0s', budget = { max: 1000, per: '10m' } } = {},
  ) {
    Object.assign(this, { story, grace, budget }, checkRequests(this));
    this.random = new Random(seed);
    this.weather = new Weather(this.random, isCalm);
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
    const { config, qps } = this;
    const main = (ports, signal) => runEngine({ roles, config, qps, ...ports }, signal);
    return this.run({ name: 'process', main }, roles);
  }

  run({ name, main }, roles?: string[]): SimulatedProcess {
    this.#started += 1;
    const process = new SimulatedProcess(this, `${name}-${this.#started}`, main, roles);
    this.processes.push(process);
    return process;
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

  /** Ends a process. Unless it is a command, another starts in its place a little later, as in a Deployment. */
  replace(process, end): void {
    if (!process) return;
    this.processes = this.processes.filter((each) => each !== process);
    end(process);
    if (process.roles) this.timeline.after(this.random.between(100, 6000), () => this.start(process.roles));
  }

  violate(guarantee: string, message: string): void {
    this.violations.push({ guarantee, atMs: this.timeline.nowMs, message });
  }
}
