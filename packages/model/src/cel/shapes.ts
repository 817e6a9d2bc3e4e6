/** What is known of a value before there is an object to look at. */
export interface Shape {
  /** The names of the CEL types that it can have. Missing if it can have any. */
  readonly types?: readonly string[];
  /** For a list, its items. For a map, its values. */
  readonly items?: Shape;
  /** For a map, the fields that are known. Unless it has `items` too, it has no others. */
  readonly fields?: Readonly<Record<string, Shape>>;
}

export const ANYTHING: Shape = {};

export const typed = (...types: string[]): Shape => ({ types });

const [TEXT, INTEGER, BOOLEAN] = [typed('string'), typed('int'), typed('bool')];
const listOf = (items: Shape): Shape => ({ types: ['list'], items });
const mapOf = (items: Shape): Shape => ({ types: ['map'], items });
const withFields = (fields: Record<string, Shape>): Shape => ({ types: ['map'], fields });

/** ObjectMeta, which is the same for every kind. */
export const METADATA_FIELDS: Readonly<Record<string, Shape>> = {
  name: TEXT,
  generateName: TEXT,
  namespace: TEXT,
  selfLink: TEXT,
  uid: TEXT,
  resourceVersion: TEXT,
  generation: INTEGER,
  creationTimestamp: TEXT,
  deletionTimestamp: TEXT,
  deletionGracePeriodSeconds: INTEGER,
  labels: mapOf(TEXT),
  annotations: mapOf(TEXT),
  finalizers: listOf(TEXT),
  managedFields: listOf(ANYTHING),
  ownerReferences: listOf(
    withFields({
      apiVersion: TEXT,
      kind: TEXT,
      name: TEXT,
      uid: TEXT,
      controller: BOOLEAN,
      blockOwnerDeletion: BOOLEAN,
    }),
  ),
};

export const KUBERNETES_OBJECT: Shape = {
  ...mapOf(ANYTHING),
  fields: { apiVersion: TEXT, kind: TEXT, metadata: withFields(METADATA_FIELDS) },
};

export function canBe({ types }: Shape, ...wanted: readonly string[]): boolean {
  return !types || types.some((type) => wanted.includes(type));
}

export function either(shapes: readonly Shape[]): Shape {
  const types = shapes.flatMap((shape) => shape.types ?? 'dyn');
  return types.length === 0 || types.includes('dyn') ? ANYTHING : typed(...new Set(types));
}

const WORDS: Readonly<Record<string, string>> = {
  bool: 'true or false',
  string: 'text',
  int: 'a whole number',
  uint: 'an unsigned number',
  double: 'a decimal number',
  bytes: 'bytes',
  null_type: 'null',
  'google.protobuf.Timestamp': 'a timestamp',
  'google.protobuf.Duration': 'a duration',
};

export function describeShape({ types }: Shape): string {
  return types?.map((type) => WORDS[type] ?? `a ${type}`).join(' or ') ?? 'any value';
}
