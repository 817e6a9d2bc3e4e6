import { memoized } from '../collections.ts';
import { isCopyingAnnotation, isMark } from '../conventions/read-marks.ts';
import { dig, isJsonObject, type Json, type JsonObject } from '../json/json.ts';
import { parseJson } from '../json/parse-json.ts';
import { stringifyJson } from '../json/stringify-json.ts';
import { argumentSecrecies } from '../secrets/command-lines.ts';
import { mayHoldSecret } from '../secrets/may-hold-secret.ts';
import { redactText } from '../secrets/redact-text.ts';
import { type Container, type Path, Redaction } from '../secrets/redaction.ts';
import { isSecretManifest, safeAnnotationsOf } from '../secrets/secret-manifests.ts';
import {
  likelier,
  MAX_NAME_LENGTH,
  type Secrecy,
  secrecyOf,
  secrecyWithin,
} from '../secrets/secret-names.ts';
import { isSecretValue, REDACTED } from '../secrets/secret-values.ts';
import { trimFieldSets } from './managed-fields.ts';

/** Real objects nest some 30 levels. What lies deeper than this is left out, as if redacted. */
export const MAX_BODY_DEPTH = 500;
/** JSON within a value is parsed and searched, and so on within that, this many times. */
const MAX_DECODINGS = 3;

/** Decisions rest on labels, and whoever may list an object can search by them. A SealedSecret's data is meant to be public. */
const PUBLIC_MAPS = new Set(['labels', 'matchLabels', 'selector', 'nodeSelector', 'encryptedData']);
/** What Kubernetes itself fills in. Every Pod has many, so they are not searched. */
const GENERATED_FIELDS = new Set([
  'apiVersion',
  'kind',
  'uid',
  'imageID',
  'containerID',
  'lastTransitionTime',
  'startedAt',
  'time',
]);
/** As in `{name: DB_PASSWORD, value: …}`, these take their name from a `name` or a `key` beside them. */
const NAMED_FIELDS = new Set(['value', 'values', 'default']);
/** Beside one of these, `secretKey` is a key of a Secret's data, and not a secret key. */
const SECRET_REFERENCES = ['secretName', 'secretRef', 'remoteRef'];

/** All that a key says by itself. Objects have few keys between them, so each is looked up once. */
interface Name {
  readonly text: string;
  readonly secrecy: Secrecy;
  readonly isPublic: boolean;
  readonly isGenerated: boolean;
  readonly isNamed: boolean;
}

const describeName = (text: string): Name => ({
  text,
  secrecy: secrecyOf(text),
  isPublic: PUBLIC_MAPS.has(text),
  isGenerated: GENERATED_FIELDS.has(text),
  isNamed: NAMED_FIELDS.has(text),
});
const describeOnce = memoized(describeName);
const nameOf = (key: string): Name => (key.length > MAX_NAME_LENGTH ? describeName(key) : describeOnce(key));

const secrecyOfText = (name: Json | undefined): Secrecy =>
  typeof name === 'string' ? secrecyOf(name) : 'none';

const JSON_START = /^\s*[{[]\s*["{[]/;

/** Short texts that were found to hold no secret. The Pods of a workload, and the versions of a Pod, share most of theirs. */
const clean = new Set<string>();
const MAX_CLEAN = { count: 20_000, length: 200 };

/**
 * Replaces every secret value in the object with a placeholder, in place, and returns the JSON Pointers of the values
 * that it changed. No digest is kept: a short password could be guessed from it. The work is linear in the object's size.
 */
export function redact(object: JsonObject, namedPaths: readonly Path[]): string[] {
  return takeOutSecrets(object, namedPaths).pointers;
}

/** As `redact`, and it also gives the values that it took out, by pointer. */
export function takeOutSecrets(
  object: JsonObject,
  namedPaths: readonly Path[],
): { readonly pointers: string[]; readonly originals: ReadonlyMap<string, Json> } {
  const search = new SecretSearch(namedPaths, 0, MAX_BODY_DEPTH);
  const pointers = search.through(object);
  trimFieldSets(object);
  return { pointers, originals: search.originals };
}

class SecretSearch {
  readonly #redaction = new Redaction();
  readonly originals = this.#redaction.originals;
  readonly #namedPaths: readonly Path[];
  readonly #decodings: number;
  readonly #maxDepth: number;
  #isInSchema = false;

  constructor(namedPaths: readonly Path[], decodings: number, maxDepth: number) {
    this.#maxDepth = maxDepth;
    this.#namedPaths = namedPaths;
    this.#decodings = decodings;
  }

  through(object: JsonObject): string[] {
    for (const path of this.#namedPaths) this.#redaction.hideMatches(object, path);
    this.#inObject(object, nameOf(''));
    if (this.originals.size > 0) this.#hideAnnotations(object, isCopyingAnnotation);
    return this.#redaction.finish(object);
  }

  /** `name` is the key that the node stands under. */
  #inObject(node: JsonObject, name: Name): void {
    if (isSecretManifest(node)) this.#hideSecret(node);
    // The rest of the object's own metadata is what identifies it.
    const isOwnMetadata =
      name.text === 'metadata' && this.#redaction.trail.length === 1 && this.#decodings === 0;
    for (const key in node) {
      if (isOwnMetadata && key !== 'annotations') continue;
      const child = node[key];
      if (child === null || typeof child === 'boolean') continue;
      const own = nameOf(key);
      if (typeof child === 'string' && this.#isLeftAlone(name, own)) continue;
      let secrecy =
        key === 'secretKey' && SECRET_REFERENCES.some((each) => node[each]) ? 'possible' : own.secrecy;
      if (name.secrecy !== 'none') secrecy = likelier(secrecy, secrecyWithin(name.text, key));
      // With an operator, it is a selector's test of a label.
      if (own.isNamed && node.operator === undefined)
        secrecy = likelier(secrecy, likelier(secrecyOfText(node.name), secrecyOfText(node.key)));
      this.#inValue(node, key, child, own, secrecy);
    }
  }

  #isLeftAlone(parent: Name, { text, isGenerated }: Name): boolean {
    if (parent.isPublic || isGenerated) return true;
    return parent.text === 'annotations' ? isMark(text) : text === 'description' && this.#isInSchema;
  }

  #inList(list: Json[], name: Name, secrecy: Secrecy, command?: Json): void {
    const asArguments = list.some((item) => typeof item === 'string' && item[0] === '-')
      ? argumentSecrecies(list, command)
      : [];
    for (let index = 0; index < list.length; index += 1)
      this.#inValue(list, String(index), list[index], name, likelier(secrecy, asArguments[index] ?? 'none'));
  }

  #inValue(parent: Container, key: string, value: Json | undefined, name: Name, secrecy: Secrecy): void {
    const redaction = this.#redaction;
    if (typeof value !== 'object') {
      if (secrecy === 'none' && typeof value !== 'string') return;
      const text = String(value);
      const kept = isSecretValue(secrecy, text) ? REDACTED : this.#withoutSecrets(text, key);
      if (kept !== text) redaction.hide(parent, key, kept);
    } else if (value !== null && redaction.trail.length >= this.#maxDepth) {
      redaction.hide(parent, key);
    } else if (value !== null) {
      const wasInSchema = this.#isInSchema;
      this.#isInSchema ||= key === 'openAPIV3Schema';
      redaction.trail.push(key);
      if (Array.isArray(value))
        this.#inList(value, name, secrecy, key === 'args' ? dig(parent, 'command') : undefined);
      else this.#inObject(value, name);
      redaction.trail.pop();
      this.#isInSchema = wasInSchema;
    }
  }

  #withoutSecrets(text: string, key: string): string {
    const mayBeJson = text[0] === '{' || text[0] === '[';
    if (!(mayBeJson || mayHoldSecret(text)) || clean.has(text)) return text;
    if (!JSON_START.test(text)) return redactAndRemember(text);
    const json = this.#decodings < MAX_DECODINGS ? parseJson(text) : undefined;
    if (json === undefined) return redactText(text);
    const holder = isJsonObject(json) ? json : { items: json };
    const depthLeft = this.#maxDepth - this.#redaction.trail.length;
    if (new SecretSearch(this.#namedPaths, this.#decodings + 1, depthLeft).through(holder).length === 0)
      return text;
    // A copy of an earlier manifest may hold more than can be recognised.
    if (isCopyingAnnotation(key)) return REDACTED;
    const indent = text.trim().includes('\n') ? 2 : undefined;
    return stringifyJson(isJsonObject(json) ? json : holder.items, indent);
  }

  #hideSecret(secret: JsonObject): void {
    const isSafe = safeAnnotationsOf(secret);
    this.#hideAnnotations(secret, (key, text) => !isSafe(key, text));
    for (const field of ['data', 'stringData']) this.#redaction.hideMatches(secret, [field, '*']);
  }

  #hideAnnotations(node: JsonObject, reveals: (key: string, text: string) => boolean): void {
    const annotations = dig(node, 'metadata', 'annotations');
    if (!isJsonObject(annotations)) return;
    this.#redaction.within(['metadata', 'annotations'], () => {
      for (const [key, text] of Object.entries(annotations))
        if (typeof text === 'string' && !isMark(key) && reveals(key, text))
          this.#redaction.hide(annotations, key);
    });
  }
}

function redactAndRemember(text: string): string {
  const kept = redactText(text);
  if (kept === text && text.length <= MAX_CLEAN.length) {
    if (clean.size >= MAX_CLEAN.count) clean.clear();
    clean.add(text);
  }
  return kept;
}
