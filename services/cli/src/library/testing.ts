/* What `import … from 'kube-sexton/testing'` gives. Its public types are in packages/sdk. */
import {
  describeObject,
  isJsonObject,
  type JsonObject,
  type KindInfo,
  kindOf,
  NAMESPACE,
  parseDuration,
  resolveKind,
  sameJson,
} from '@sexton/model';
import type { TestObject, TestOptions, TestResource } from '@sexton/sdk';
import { copyOf, type Stored } from '@sexton/simulator';
import { ControllerSimulation } from './controller-simulation.ts';
import { kindsFor } from './test-kinds.ts';

interface Place {
  readonly namespace?: string;
}

export async function given(
  controller: object,
  objects: readonly TestObject[],
  options: TestOptions = {},
): Promise<TestCluster> {
  const cluster = new TestCluster(
    new ControllerSimulation(controller, kindsFor(objects, options.kinds ?? []), options),
  );
  await cluster.apply(...objects);
  return cluster;
}

/** What a test can do to the simulated cluster, and see of it. */
class TestCluster {
  readonly #simulation: ControllerSimulation;

  constructor(simulation: ControllerSimulation) {
    this.#simulation = simulation;
  }

  get resources(): TestResource[] {
    return copyOf([...this.#simulation.provider.resources.values()]);
  }

  get problems(): string[] {
    return this.#simulation.problems();
  }

  apply(...objects: TestObject[]): Promise<void> {
    return this.#simulation.step(() => {
      for (const object of objects) this.#put(copyOf(object) as Stored);
    });
  }

  delete(
    kind: string,
    name: string,
    { force = false, ...place }: Place & { force?: boolean } = {},
  ): Promise<void> {
    const { server } = this.#simulation;
    return this.#simulation.step(() => {
      const [info, namespace] = this.#locate(kind, place);
      const object = server.get(info.kind, namespace, name);
      if (!object) throw new Error(`There is no ${describeObject({ kind: info.kind, namespace, name })}.`);
      if (server.delete(info.kind, namespace, name) === 'terminating' && force)
        server.update(object, { finalizers: [] });
    });
  }

  async wait(duration: string): Promise<void> {
    const durationMs = parseDuration(duration);
    if (durationMs === null) throw new Error(`"${duration}" is not a duration, such as 90s or 1h.`);
    await this.#simulation.timeline.advance(durationMs);
    await this.#simulation.step(() => {});
  }

  get(kind: string, name: string, place: Place = {}): Stored | undefined {
    const [info, namespace] = this.#locate(kind, place);
    const object = this.#simulation.server.get(info.kind, namespace, name);
    return object && copyOf(object);
  }

  list(kind: string): Stored[] {
    return copyOf(this.#simulation.server.all(this.#locate(kind, {})[0].kind));
  }

  #locate(kind: string, { namespace = 'default' }: Place): [KindInfo, string] {
    const resolved = resolveKind(kind, this.#simulation.server.kinds);
    if (resolved.type !== 'found')
      throw new Error(`${resolved.message} A custom kind goes in the option "kinds".`);
    return [resolved.info, resolved.info.namespaced ? namespace : ''];
  }

  #put({ metadata: given, ...rest }: Stored): void {
    const { server } = this.#simulation;
    const [{ kind }, namespace] = this.#locate(kindOf(rest.apiVersion, rest.kind), given);
    const metadata: JsonObject = { ...given, ...(namespace && { namespace }) };
    if (namespace) server.create(NAMESPACE, { name: namespace });
    const current = server.get(kind, namespace, given.name);
    if (!current) {
      server.create(kind, { ...metadata, generation: 1 }, rest);
      return;
    }
    const { labels: _labels, annotations: _annotations, ...kept } = current.metadata;
    const generation = Number(kept.generation ?? 1) + Number(!sameJson(current.spec, rest.spec));
    const status = isJsonObject(current.status) && { status: current.status };
    server.replace({ ...status, ...rest, metadata: { ...kept, ...metadata, generation } } as Stored);
  }
}
