import { failsClosedOn, faultOfService, isWebhookConfiguration } from '@sexton/controllers';
import { addressOf, dig, digList, digText, type Json, type Step } from '@sexton/model';
import { contentOf, type Probe, type ProbeResult } from './probe.ts';
import type { Tracked } from './tracked.ts';

/** A single failed call could be only a restart of the webhook's server. */
const FAILED_CALLS = 2;

/** The webhook that the API server could not call, if that is why it refused a request. One that answers no is alive. */
export function uncallableWebhookIn(message: string): string | undefined {
  return /^Internal error occurred: failed calling (?:admission )?webhook "([^"]+)"/.exec(message)?.[1];
}

/**
 * A fail-closed webhook whose server is down refuses every request that it matches. Its configuration
 * is due to go in a later stage, which would never be reached.
 */
export class DeadWebhooks {
  readonly #probe: Probe;
  readonly #configurations: Map<Step, Json[]>;

  constructor(steps: readonly Step[], probeResults: ReadonlyMap<string, ProbeResult>, probe: Probe) {
    this.#probe = probe;
    this.#configurations = new Map(
      steps
        .filter((step) => step.action === 'delete' && isWebhookConfiguration(step))
        .map((step) => [step, digList(contentOf(probeResults.get(addressOf(step))), 'webhooks')]),
    );
  }

  /**
   * The configurations of later waves that are in this one's way, each of them only once. `slow` are
   * objects whose finalizers are overdue: to remove one is an update, whose refusal only its controller sees.
   */
  async blocking(
    wave: number,
    tracked: readonly Tracked[],
    slow: readonly Tracked[],
    signal: AbortSignal,
  ): Promise<Step[]> {
    const uncallable = tracked.flatMap(({ state, failedCalls }) =>
      state === 'due' && failedCalls.length >= FAILED_CALLS ? failedCalls.slice(-1) : [],
    );
    const found: Step[] = [];
    for (const [step, webhooks] of this.#configurations) {
      for (const webhook of (step.wave ?? wave) > wave ? webhooks : []) {
        const isDead =
          uncallable.includes(digText(webhook, 'name') ?? '') ||
          (slow.some((each) => this.#guardsUpdates(webhook, each)) &&
            (await this.#hasNoServer(webhook, signal)));
        if (isDead && this.#configurations.delete(step)) found.push(step);
      }
    }
    return found;
  }

  #guardsUpdates(webhook: Json, { object: { kind } }: Tracked): boolean {
    return failsClosedOn(webhook, 'UPDATE', { kind, plural: this.#probe.infoOf(kind)?.plural ?? '' });
  }

  async #hasNoServer(webhook: Json, signal: AbortSignal): Promise<boolean> {
    const fault = await faultOfService(
      dig(webhook, 'clientConfig', 'service'),
      async (kind, namespace, name) => {
        const found = await this.#probe.find({ kind, namespace, name }, signal);
        return found.type === 'absent' ? null : contentOf(found);
      },
    );
    return fault !== undefined;
  }
}
