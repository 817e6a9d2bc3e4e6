import {
  canonicalJson,
  dig,
  digestOf,
  digList,
  digText,
  hold,
  isJsonObject,
  type JsonObject,
  none,
  parseJson,
  type WriteFinding,
} from '@sexton/model';
import { bodyOf, definitionOf, kindNamed, outputOf, type Row, type View } from '@sexton/state';
import { type Difference, digestOfPatch, driftOf, signatureOf } from './drift.ts';

export interface WantedStatus {
  readonly manifest: JsonObject;
  readonly digest: string;
  readonly differences: readonly Difference[];
}

/** Null if the controller sets no status, and never has. As in any other object, the fields of others are left alone. */
export function wantedStatus(view: View, source: Row<'reconciliations'>): WantedStatus | null {
  const status = outputOf(source)?.status;
  const live = bodyOf(view, source.uid);
  if ((!status && source.applied.length === 0) || !isJsonObject(live)) return null;
  const manifest = withoutNulls({ status: status ?? {} });
  const earlier = source.applied.map((text) => parseJson(text) ?? null);
  return {
    manifest,
    digest: digestOf(canonicalJson(manifest)),
    differences: driftOf(manifest, earlier, live),
  };
}

export function decideStatus(
  view: View,
  trigger: Row<'objects'>,
  source: Row<'reconciliations'>,
): WriteFinding | null {
  const wanted = wantedStatus(view, source);
  if (!wanted) return null;
  const { digest: aim, differences } = wanted;
  if (differences.length === 0 || signatureOf(aim, differences) === source.accepted)
    return { ...none('in-place', 'Its status is as its controller says.'), aim };
  if (lacksStatusSubresource(view, trigger.kind))
    return hold(
      'reconcile-failed',
      `It returned a status, and ${trigger.kind} has none. Add "subresources: {status: {}}" to its CRD.`,
    );
  const change = digestOfPatch(differences);
  return {
    action: 'write',
    verb: 'status',
    reason: 'drifted',
    detail: 'Its status has changed.',
    aim,
    change,
  };
}

/** The API server would answer NotFound, as if the object had gone. */
function lacksStatusSubresource(view: View, kind: string): boolean {
  const info = kindNamed(view, kind);
  const crd = info && definitionOf(view, info);
  const versions = digList(crd && bodyOf(view, crd.uid), 'spec', 'versions');
  const version = versions.find((each) => digText(each, 'name') === info?.version);
  return version !== undefined && dig(version, 'subresources', 'status') === undefined;
}

function withoutNulls(object: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(object).flatMap(([key, value]) =>
      value === null ? [] : [[key, isJsonObject(value) ? withoutNulls(value) : value]],
    ),
  );
}
