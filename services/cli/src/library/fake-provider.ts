import type { CallResult, Clock } from '@sexton/engine';
import { type Call, type Json, messageOf } from '@sexton/model';
import type { TestOptions, TestResource } from '@sexton/sdk';
import type { Simulation } from '@sexton/simulator';

/** Stands in for whatever is outside the cluster. It knows each resource by its key, and meets the same faults as the API server. */
export class FakeProvider {
  readonly resources = new Map<string, TestResource>();
  readonly #simulation: Simulation;
  readonly #results: NonNullable<TestOptions['results']>;

  constructor(simulation: Simulation, results: TestOptions['results'] = {}) {
    this.#simulation = simulation;
    this.#results = results;
  }

  /** Once made, a call takes effect whatever becomes of its caller. */
  async call(call: Call, caller: Clock): Promise<CallResult> {
    const { timeline, weather } = this.#simulation;
    const answer = await new Promise<CallResult>((resolve) =>
      timeline.after(weather.delayMs('slowRequest', 20_000), () => {
        if (weather.strikes('refusal'))
          return resolve({ type: 'threw', message: 'Simulated: it was refused.' });
        const result = this.#carryOut(call);
        return resolve(
          weather.strikes('lostReply')
            ? { type: 'threw', message: 'Simulated: the reply was lost.' }
            : result,
        );
      }),
    );
    await caller.sleep(weather.delayMs('slowRequest', 20_000));
    return answer;
  }

  #carryOut({ resource, method, key, input: text }: Call): CallResult {
    if (method === 'remove')
      return { type: 'returned', result: this.resources.delete(key) ? null : 'absent' };
    const input: Json = JSON.parse(text);
    try {
      const result = this.#results[resource]?.(input as never, { key });
      this.resources.set(key, { resource, key, input });
      return { type: 'returned', result: JSON.parse(JSON.stringify(result ?? null)) };
    } catch (error) {
      return { type: 'threw', message: messageOf(error) };
    }
  }
}
