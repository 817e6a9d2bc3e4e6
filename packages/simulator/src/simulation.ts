import { type KindInfo, plus } from '@sexton/model';
import { MemoryDatabase } from '@sexton/store';
import { ApiServer } from './api-server.ts';
import { Random } from './random.ts';
import type { Host } from './simulated-process.ts';
import { type Main, SimulatedProcess } from './simulated-process.ts';
import { Timeline } from './timeline.ts';
import { Weather } from './weather.ts';

export interface Violation {
  readonly guarantee: string;
  readonly atMs: number;
  readonly message: string;
}

/** A cluster, a database, and the processes between them. Everything follows from the seed. */
export abstract class Simulation implements Host {
  readonly timeline = new Timeline();
  readonly database = new MemoryDatabase();
  readonly server: ApiServer;
  readonly random: Random;
  readonly weather: Weather;
  /** The workers that the queue delivers to. */
  readonly consumers = new Set<(decision: number) => unknown>();
  readonly violations: Violation[] = [];
  /** How far the API server's clock is behind Sexton's. */
  skewMs = 0;
  processes: SimulatedProcess[] = [];
  #started = 0;

  constructor(seed: number, kinds: readonly KindInfo[], isCalm: boolean) {
    this.server = new ApiServer(() => plus(this.timeline.now(), -this.skewMs), kinds);
    this.random = new Random(seed);
    this.weather = new Weather(this.random, isCalm);
  }

  /** Starts a `sexton run` with these roles. */
  abstract start(roles: readonly string[]): SimulatedProcess;

  run(
    { name, main }: { readonly name: string; readonly main: Main },
    roles?: readonly string[],
  ): SimulatedProcess {
    this.#started += 1;
    const process = new SimulatedProcess(this, `${name}-${this.#started}`, main, roles);
    this.processes.push(process);
    return process;
  }

  /** Ends a process. Unless it is a command, another starts in its place a little later, as in a Deployment. */
  replace(process: SimulatedProcess | undefined, end: (process: SimulatedProcess) => void): void {
    if (!process) return;
    const { roles } = process;
    this.processes = this.processes.filter((each) => each !== process);
    end(process);
    if (roles) this.timeline.after(this.random.between(100, 6000), () => this.start(roles));
  }

  violate(guarantee: string, message: string): void {
    this.violations.push({ guarantee, atMs: this.timeline.nowMs, message });
  }
}
