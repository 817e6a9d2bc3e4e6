import type { SubmitEvent } from 'react';

/** Keeps a form from loading a page, and returns its fields, trimmed. */
export function submitted(event: SubmitEvent<HTMLFormElement>): Record<string, string> {
  event.preventDefault();
  const fields = [...new FormData(event.currentTarget)];
  return Object.fromEntries(fields.map(([name, value]) => [name, String(value).trim()]));
}
