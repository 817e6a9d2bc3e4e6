/** Run a controller on Sexton's own engine, with a cluster in memory and simulated time. */
import type { AnyObject, Controller, Kind, Recorded } from './index.js';

export type TestObject = AnyObject & { apiVersion: string; kind: string; metadata: { name: string } };

export interface TestOptions {
  /** With a seed, each step meets lost replies, slow watches, crashes and outages. The same seed gives the same run. */
  readonly seed?: number;
  /** For each resource by name, what its create and its update return. The resource's own code is never called. */
  readonly results?: Readonly<Record<string, (input: never, context: { key: string }) => unknown>>;
  /** The custom kinds of which no object is given at the start. They have a namespace unless `namespaced` is false. */
  readonly kinds?: readonly {
    readonly apiVersion: string;
    readonly kind: string;
    readonly namespaced?: boolean;
  }[];
}

export interface TestResource {
  readonly resource: string;
  readonly key: string;
  readonly input: unknown;
}

/** Each step resolves once Sexton has nothing left to do. It rejects if something was left behind, or the log does not replay. */
export interface TestCluster {
  /** Creates an object, or replaces all of it but its finalizers. It keeps its status unless one is given. */
  apply(...objects: TestObject[]): Promise<void>;
  /** `force` takes the finalizers off too, as a person in a hurry would. */
  delete(kind: Kind, name: string, options?: { namespace?: string; force?: boolean }): Promise<void>;
  /** Lets time pass, such as `10m`. */
  wait(duration: string): Promise<void>;
  /** The namespace is by default `default`. */
  get<K extends Kind>(kind: K, name: string, options?: { namespace?: string }): Recorded<K> | undefined;
  /** In every namespace. */
  list<K extends Kind>(kind: K): Recorded<K>[];
  /** What exists outside the cluster. */
  readonly resources: readonly TestResource[];
  /** What is held or failing, each as a sentence. */
  readonly problems: readonly string[];
}

/**
 * Starts a cluster that has these objects, and runs the controller on it in Enforce mode.
 * @public
 */
export function given(
  controller: Controller,
  objects: readonly TestObject[],
  options?: TestOptions,
): Promise<TestCluster>;
