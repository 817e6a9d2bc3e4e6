import type { Socket } from 'node:net';

/** The little of the PostgreSQL wire protocol that the bridge has to understand. */

const PROTOCOL_MAJOR = 3;
const ENDS_REQUEST = new Set(['Q', 'S', 'H']);
const READY_IDLE = message('Z', Buffer.from('I'));

function message(type: string, payload: Buffer): Buffer {
  const header = Buffer.alloc(5, type);
  header.writeInt32BE(payload.length + 4, 1);
  return Buffer.concat([header, payload]);
}

export function simpleQuery(text: string): Buffer {
  return message('Q', Buffer.from(`${text}\0`));
}

/** The engine dies if it has to wait for data in the middle of a request, so psql's `\copy from` gets an error. */
export function withoutCopyIn(request: Buffer): Buffer {
  const isCopyIn = request.toString('latin1', 0, 1) === 'Q' && /\bfrom\s+stdin\b/i.test(request.toString());
  return isCopyIn
    ? simpleQuery("do $$ begin raise 'the embedded store does not take COPY FROM STDIN'; end $$")
    : request;
}

/** Whether a reply leaves the session outside any transaction. */
export function endsIdle(reply: Uint8Array): boolean {
  return READY_IDLE.equals(reply.subarray(-READY_IDLE.length));
}

/** No password is asked for: only the socket's owner can connect. */
function startupReply(): Buffer {
  const settings = { server_version: '19', client_encoding: 'UTF8', standard_conforming_strings: 'on' };
  return Buffer.concat([
    message('R', Buffer.alloc(4)),
    ...Object.entries(settings).map(([name, value]) => message('S', Buffer.from(`${name}\0${value}\0`))),
    READY_IDLE,
  ]);
}

/** Completes a client's startup, then yields each group of its messages that expects a reply. */
export async function* requestsOf(socket: Socket): AsyncGenerator<Buffer> {
  const chunks: AsyncIterator<Buffer> = socket[Symbol.asyncIterator]();
  let unread: Buffer = Buffer.alloc(0);
  const take = async (length: number): Promise<Buffer> => {
    const parts = [unread];
    for (let have = unread.length; have < length; ) {
      const { done, value } = await chunks.next();
      if (done) throw new Error('The client hung up.');
      parts.push(value);
      have += value.length;
    }
    const bytes = parts.length === 1 ? unread : Buffer.concat(parts);
    unread = bytes.subarray(length);
    return bytes.subarray(0, length);
  };

  // Before its startup message a client may ask for encryption, and is told no.
  while ((await take((await take(4)).readInt32BE() - 4)).readInt16BE() !== PROTOCOL_MAJOR) socket.write('N');
  socket.write(startupReply());

  for (let request: Buffer[] = []; ; ) {
    const header = await take(5);
    const type = header.toString('latin1', 0, 1);
    if (type === 'X') return;
    request.push(header, await take(header.readInt32BE(1) - 4));
    if (!ENDS_REQUEST.has(type)) continue;
    yield Buffer.concat(request);
    request = [];
  }
}
