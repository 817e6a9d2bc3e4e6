import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { freePort, startServer } from '@sexton/sandbox';
import { onTestFinished } from 'vitest';
import { selfSigned } from './certificate.ts';
import { programsOf } from './programs.ts';
import { temporaryFolder } from './scene.ts';

/** nginx with TLS, these locations, and otherwise its own defaults, which buffer what it proxies. Gives its origin. */
export async function startNginx(locations: string): Promise<string> {
  const [dir, port] = [temporaryFolder(), await freePort()];
  const { certFile, keyFile } = selfSigned(dir);
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${dir};`,
  );
  writeFileSync(
    join(dir, 'nginx.conf'),
    `daemon off;
master_process off;
${process.getuid() === 0 ? 'user root;' : ''}
pid ${join(dir, 'pid')};
events {}
http {
  access_log off;
  ${folders.join(' ')}
  server {
    listen 127.0.0.1:${port} ssl;
    ssl_certificate ${certFile};
    ssl_certificate_key ${keyFile};
    ${locations}
  }
}
`,
  );
  const server = await startServer({
    program: (await programsOf('nginx')).nginx,
    args: ['-c', join(dir, 'nginx.conf'), '-e', 'stderr'],
    logFile: join(dir, 'server.log'),
    async isReady() {
      const socket = connect(port, '127.0.0.1');
      await once(socket, 'connect');
      socket.destroy();
      return true;
    },
  });
  onTestFinished(() => server.stop());
  return `https://127.0.0.1:${port}`;
}
