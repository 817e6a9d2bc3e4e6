import type { Problem } from '@sexton/model';

export const STATUS_OF: Readonly<Record<Problem['kind'], number>> = {
  input: 400,
  forbidden: 403,
  'not-found': 404,
  refused: 409,
  unavailable: 503,
};

/** An error for the HTTP statuses that no kind of Problem maps to. */
export class HttpError extends Error {
  readonly status: 401 | 429;
  readonly code: string;

  constructor(status: HttpError['status'], code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}
