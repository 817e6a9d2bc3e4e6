import type { Json } from '../json/json.ts';
import { CRD, type Kind } from '../kinds/kind.ts';
import { CONVENTIONS } from './conventions.ts';
import type { DownstreamPolicy, LinkSource } from './link-source.ts';

export const LINK_SOURCES: readonly LinkSource[] = CONVENTIONS.flatMap(({ links }) => links ?? []);

/** The kinds of every link source's policies. */
export const POLICY_KINDS: readonly Kind[] = LINK_SOURCES.flatMap(({ policyKinds }) => policyKinds);

/** The tool that a rule's `triggerGone.from` names, if it names one. */
export function linkSourceNamed(from: string | undefined): LinkSource | undefined {
  return LINK_SOURCES.find(({ name }) => name === from);
}

export function policyRulesOf(kind: Kind, policy: Json | undefined): DownstreamPolicy[] {
  return LINK_SOURCES.find(({ policyKinds }) => policyKinds.includes(kind))?.rulesOf(kind, policy) ?? [];
}

/** Whether a change to this kind, or to the CRD of this name, can change what a link source says of its downstreams. */
export function canChangeLinks(
  from: string | undefined,
  { kind, name = '' }: { readonly kind: Kind; readonly name?: string },
): boolean {
  const source = linkSourceNamed(from);
  return !!source && (source.policyKinds.includes(kind) || (kind === CRD && name.endsWith(source.crdSuffix)));
}
