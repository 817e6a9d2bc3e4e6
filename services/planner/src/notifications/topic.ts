import type { Snapshot } from '@sexton/engine';
import type { Instant, Message, Told } from '@sexton/model';

/** How one topic stands, while there is anything to say of it. */
export interface Standing extends Omit<Told, 'isOpen'> {
  /** When it last grew. It is told once it has been still for a moment, so that a wave is one message. */
  readonly grewAt: Instant;
  /** False while it is too young to trouble anyone with. */
  readonly isDue: boolean;
  readonly message: Message;
}

/** One kind of thing to tell. It has one topic, named as it is, or one for each rule, as `held/RULE`. */
export interface Subject {
  readonly name: string;
  /** What to say when it is over. A subject that has no end, such as deletions, has none. */
  ended?(rule: string): string;
  /** Whether it is too early to say that a rule's topic is over, though nothing is found. */
  isInDoubt?(snapshot: Snapshot, rule: string): Promise<boolean>;
  find(snapshot: Snapshot, now: Instant, told: Told | undefined): Promise<Standing[]>;
}

export const MAX_NAMED = 10;

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
