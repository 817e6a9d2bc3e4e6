import { digText, type Json } from '../json/json.ts';

export function labelOf(object: Json | undefined, key: string): string | undefined {
  return digText(object, 'metadata', 'labels', key);
}

export function annotationOf(object: Json | undefined, key: string): string | undefined {
  return digText(object, 'metadata', 'annotations', key);
}

/** The values under a key, from both places: it is easy to write a label where an annotation was meant. */
export function markValues(object: Json | undefined, key: string): string[] {
  return [annotationOf(object, key), labelOf(object, key)].filter((value) => value !== undefined);
}

/** For an installation whose name is in one label or annotation, and its namespace perhaps in another. */
export function namedBy(
  read: typeof labelOf,
  nameKey: string,
  namespaceKey?: string,
): { keys: string[]; nameIn(object: Json): string | undefined } {
  return {
    keys: namespaceKey ? [nameKey, namespaceKey] : [nameKey],
    nameIn: (object) => {
      const [name, namespace] = [read(object, nameKey), namespaceKey && read(object, namespaceKey)];
      return name && namespace ? `${namespace}/${name}` : name;
    },
  };
}
