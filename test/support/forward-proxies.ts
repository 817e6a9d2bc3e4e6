import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

export const LOGIN = { user: 'me', password: 'hunter2/@' };

/**
 * A proxy on loopback that asks for LOGIN. Whatever name it is asked for, it connects to one port on
 * loopback, so a client that reaches that server under another name must have come through it.
 */
export async function startForwardProxy(scheme: 'http' | 'https' | 'socks5', port: number, tls = {}) {
  const asked: string[] = [];
  const sockets = new Set();
  const join = (client, destination, greeting) => {
    asked.push(destination);
    const server = connect(port, '127.0.0.1', () => {
      client.write(greeting);
      client.pipe(server).pipe(client);
    });
    server.on('error', () => client.destroy());
    client.on('close', () => server.destroy());
  };
  const proxy = scheme === 'socks5' ? socksProxy(join) : httpProxy(join, scheme === 'https' && tls);
  proxy.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    proxy.close();
    cut();
  });
  const urlWith = (password) =>
    `${scheme}://${LOGIN.user}:${encodeURIComponent(password)}@127.0.0.1:${proxy.address().port}`;
  return { url: urlWith(LOGIN.password), urlWith, asked, cut };
}

function httpProxy(join, tls) {
  const expected = `Basic ${btoa(`${LOGIN.user}:${LOGIN.password}`)}`;
  return (tls ? createHttpsServer(tls) : createHttpServer()).on('connect', ({ url, headers }, client) => {
    client.on('error', () => {});
    if (headers['proxy-authorization'] === expected) join(client, url, 'HTTP/1.1 200 OK\r\n\r\n');
    else client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
  });
}

/** RFC 1928 and 1929, for destinations that are names. Each message waits for the reply to the last. */
function socksProxy(join) {
  const counted = (text) => Buffer.from([text.length, ...Buffer.from(text)]);
  const expected = Buffer.concat([Buffer.from([1]), counted(LOGIN.user), counted(LOGIN.password)]);
  return createServer((client) => {
    const reply = (...bytes) => client.write(Buffer.from(bytes));
    const signIn = (login) => {
      if (!login.equals(expected)) return client.end(Buffer.from([1, 1]));
      client.once('data', open);
      reply(1, 0);
    };
    const open = (request) => {
      const destination = `${request.subarray(5, -2)}:${request.readUInt16BE(request.length - 2)}`;
      join(client, destination, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    };
    client.once('data', () => {
      client.once('data', signIn);
      reply(5, 2);
    });
  });
}
