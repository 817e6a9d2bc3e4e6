import { dig, digList, digText, type Json } from '../json/json.ts';

/** The first of some conditions that is true of an object. */
export function conditionOf(object: Json | undefined, ...types: readonly string[]): Json | undefined {
  return digList(object, 'status', 'conditions').find(
    (each) => types.includes(digText(each, 'type') ?? '') && dig(each, 'status') === 'True',
  );
}

export function hasTerminalPhase(pod: Json | undefined): boolean {
  return ['Succeeded', 'Failed'].includes(digText(pod, 'status', 'phase') ?? '');
}
