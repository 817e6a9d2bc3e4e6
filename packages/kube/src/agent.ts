import { Agent as HttpAgent, request as httpRequest } from 'node:http';
import { type AgentOptions, Agent as HttpsAgent, request as httpsRequest } from 'node:https';
import { isIP, type Socket } from 'node:net';
import { unescape as decode } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { type ConnectionOptions, connect } from 'node:tls';
import { messageOf } from '@sexton/model';
import { hostOf, portOf } from './choose-proxy.ts';

const TUNNEL_WITHIN_MS = 10_000;

/** An agent for one server. Through a proxy, each connection is a tunnel, so TLS still ends at the server. */
export function agentFor(server: URL, proxy: URL | null, options: AgentOptions): HttpAgent {
  const isTls = server.protocol === 'https:';
  // The secure context has the authority too. An agent would put all of its text into a key for each request.
  const { ca: _, ...direct } = options;
  const agent = isTls ? new HttpsAgent(direct) : new HttpAgent(direct);
  if (!proxy) return agent;
  const createConnection = (
    { host, servername, secureContext, rejectUnauthorized = true }: ConnectionOptions,
    done: (error: Error | null, socket?: Duplex) => void,
  ): void => {
    const tunnel = proxy.protocol.startsWith('socks')
      ? socksTunnel(server, proxy)
      : httpTunnel(server, proxy, options);
    tunnel
      .then((socket) => {
        socket.setNoDelay(true);
        return isTls ? connect({ socket, host, servername, secureContext, rejectUnauthorized }) : socket;
      })
      .then(
        (socket) => done(null, socket),
        (error: unknown) =>
          done(new Error(`the proxy ${proxy.protocol}//${proxy.host} failed: ${messageOf(error)}`)),
      );
  };
  return Object.assign(agent, { createConnection });
}

/** As with kubectl, a proxy that has TLS is checked against the cluster's authority. */
function httpTunnel(server: URL, proxy: URL, { ca, rejectUnauthorized }: AgentOptions): Promise<Socket> {
  const host = hostOf(proxy);
  const path = `${server.hostname}:${portOf(server)}`;
  const login = Buffer.from(`${decode(proxy.username)}:${decode(proxy.password)}`).toString('base64');
  const request = (proxy.protocol === 'https:' ? httpsRequest : httpRequest)({
    method: 'CONNECT',
    host,
    port: portOf(proxy),
    path,
    headers: { Host: path, ...(proxy.username && { 'Proxy-Authorization': `Basic ${login}` }) },
    agent: false,
    // By default Node.js would check the certificate against the name in the Host header.
    servername: isIP(host) ? '' : host,
    ca,
    rejectUnauthorized,
  });
  const timer = setTimeout(() => request.destroy(new Error('it gave no answer in time')), TUNNEL_WITHIN_MS);
  return new Promise<Socket>((resolve, reject) => {
    request.on('error', reject).on('connect', ({ statusCode, statusMessage }, socket) => {
      if (statusCode === 200) return resolve(socket);
      socket.destroy();
      reject(new Error(`it answered ${statusCode} ${statusMessage}`));
    });
    request.end();
  }).finally(() => clearTimeout(timer));
}

/** The proxy resolves the server's name, which often exists only in the proxy's network. */
async function socksTunnel(server: URL, proxy: URL): Promise<Socket> {
  const { SocksClient } = (await import('socks')).default;
  const { socket } = await SocksClient.createConnection({
    command: 'connect',
    destination: { host: hostOf(server), port: portOf(server) },
    proxy: {
      type: 5,
      host: hostOf(proxy),
      port: portOf(proxy),
      userId: decode(proxy.username),
      password: decode(proxy.password),
    },
    timeout: TUNNEL_WITHIN_MS,
  });
  return socket;
}
