/** A function that gives another answer each time, by its holder and its key. */
type Source = readonly [name: string, holder: object, key: string, advice: string];

const USE_NOW = 'Use context.now.';
const DERIVE = "Derive the value from the object, such as from its uid, or make it in a resource's create.";
const USE_RESOURCE = 'Make requests in a resource, and read the cluster through the context.';

const SOURCES: readonly Source[] = [
  ['Date.now', Date, 'now', USE_NOW],
  ['performance.now', performance, 'now', USE_NOW],
  ['process.hrtime', process, 'hrtime', USE_NOW],
  ['process.uptime', process, 'uptime', USE_NOW],
  ['Math.random', Math, 'random', DERIVE],
  ['crypto.randomUUID', crypto, 'randomUUID', DERIVE],
  ['crypto.getRandomValues', crypto, 'getRandomValues', DERIVE],
  ['fetch', globalThis, 'fetch', USE_RESOURCE],
];

/**
 * Runs some synchronous code with the clock, chance and the network taken away. `onUse` hears of each use, as the
 * code may catch the error. This finds mistakes. It is no sandbox.
 */
export function withoutImpurities<T>(run: () => T, onUse: (sentence: string) => void): T {
  const refusal = (name: string, advice: string) => (): never => {
    const sentence = `It called ${name}, which gives another answer each time. ${advice}`;
    onUse(sentence);
    throw new Error(sentence);
  };
  const datesOfGivenTimes = new Proxy(Date, {
    apply: refusal('Date()', USE_NOW),
    construct: (target, given, newTarget) =>
      given.length === 0 ? refusal('new Date()', USE_NOW)() : Reflect.construct(target, given, newTarget),
  });
  const replacements = [
    ...SOURCES.map(([name, holder, key, advice]) => {
      const refuse = refusal(`${name}()`, advice);
      // For `process.hrtime.bigint`.
      return [holder, key, Object.assign(refuse, { bigint: refuse })] as const;
    }),
    [globalThis, 'Date', datesOfGivenTimes] as const,
  ];
  const originals = replacements.map(([holder, key]) => [holder, key, Reflect.get(holder, key)] as const);
  for (const [holder, key, replacement] of replacements) Reflect.set(holder, key, replacement);
  try {
    return run();
  } finally {
    for (const [holder, key, original] of originals) Reflect.set(holder, key, original);
  }
}
