import type { Socket } from 'node:net';
import { Problem } from '@sexton/model';

const signals = new WeakMap<Socket, AbortSignal>();

/** Aborts when a client's connection closes, so that work for it can stop. */
export function disconnectSignal(socket: Socket): AbortSignal {
  const known = signals.get(socket);
  if (known) return known;
  const controller = new AbortController();
  const abort = (): void => controller.abort(new Problem('unavailable', 'The client has left.'));
  if (socket.destroyed) abort();
  else socket.once('close', abort);
  signals.set(socket, controller.signal);
  return controller.signal;
}
