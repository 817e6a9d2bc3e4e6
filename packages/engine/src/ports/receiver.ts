import type { Failure, Instant, Message, ReceiverName } from '@sexton/model';

export interface Notification {
  /** The same in every try. */
  readonly id: string;
  readonly at: Instant;
  /** The cluster's address. */
  readonly cluster: string;
  readonly message: Message;
}

/** Somewhere to send notifications. Its address is a secret, and is in none of its failures. */
export interface Receiver {
  readonly name: ReceiverName;
  /** Null if it was accepted. */
  send(notification: Notification, signal: AbortSignal): Promise<Failure | null>;
}
