import { expect } from 'vitest';
import { newScene } from './scene.ts';

/** A placeholder for a field of the trigger's metadata. */
export const of = (path) => `\${trigger.metadata.${path}}`;
export const WRITE = /^(POST|PATCH|DELETE)/;

/** A scene whose rule keeps, for each ServiceAccount, a ConfigMap of the same name in the other namespace. */
export async function newGenerationScene(servers, setUp?) {
  const scene = await newScene(servers, setUp);
  const { kube, namespace, owners } = scene;
  const template = (metadata = {}, rest = {}) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace, name: of('name'), ...metadata },
    data: { trigger: of('uid') },
    ...rest,
  });
  const rule = (spec = {}, name = 'copies') => ({
    apiVersion: 'sexton.dev/v1alpha1',
    kind: 'GenerateRule',
    metadata: { name },
    spec: {
      mode: 'Enforce',
      match: { kinds: ['sa'], namespaces: [owners] },
      generate: [template()],
      budget: { max: 100_000 },
      ...spec,
    },
  });
  const current = ({ kind, metadata }) => kube.find(kind, metadata.namespace, metadata.name);
  const madeFor = (trigger) => kube.find('ConfigMap', namespace, trigger.metadata.name);
  return {
    ...scene,
    ...{ template, rule, current, madeFor },
    spawn: (options = {}) => scene.spawn({ rules: [rule()], ...options }),
    start: (options = {}) => scene.start({ rules: [rule()], ...options }),
    /** Waits until a trigger has its own downstream, and Sexton knows it. */
    async untilMade(trigger) {
      const isOwn = ({ subject, state }) => subject === 'downstream' && state === 'in-place';
      await expect
        .poll(
          async () =>
            (await madeFor(trigger))?.data.trigger === trigger.metadata.uid &&
            (await scene.why(trigger)).writes?.some(isOwn),
        )
        .toBe(true);
      return madeFor(trigger);
    },
    untilGone: (object) => expect.poll(() => kube.exists(object)).toBe(false),
    untilFinalizers: (object, expected) =>
      expect.poll(async () => (await current(object)).metadata.finalizers ?? []).toEqual(expected),
  };
}
