/**
 * A failure that a person can act on. Its message says what happened and what to do next, holds
 * no secret, and is shown without a stack trace.
 *
 * - `input`: the request was wrong; the same one will fail again.
 * - `not-found`: the question was sound, and the answer is "no such thing".
 * - `forbidden`: the caller lacks a right.
 * - `unavailable`: a server is out of reach, and may come back.
 * - `refused`: going on would be unsafe, and waiting does not help.
 */
export class Problem extends Error {
  readonly kind: 'input' | 'not-found' | 'forbidden' | 'unavailable' | 'refused';

  constructor(kind: Problem['kind'], message: string) {
    super(message);
    this.name = 'Problem';
    this.kind = kind;
  }
}

export function messageOf(error: unknown): string {
  // A refused connection to a name with several addresses is an AggregateError with no message.
  if (error instanceof AggregateError && error.message === '') return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
