import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { loadKubeContext } from '@sexton/kube';
import { kubeconfigFor } from '@sexton/sandbox';
import { expect, onTestFinished, test } from 'vitest';
import { connectCluster } from '../../packages/kube/src/connect.ts';
import { selfSigned } from '../support/certificate.ts';
import { temporaryFolder } from '../support/scene.ts';

const NAMESPACES = { kind: 'Namespace', version: 'v1', plural: 'namespaces', namespaced: false };

test.each(['files of their own', 'the kubeconfig'])(
  "the cluster's authority and the client certificate are followed when they are renewed in %s",
  async (place) => {
    const homeDir = temporaryFolder();
    const [first, second] = [
      selfSigned(temporaryFolder(), '/CN=first'),
      selfSigned(temporaryFolder(), '/CN=second'),
    ];
    const server = createServer({ ...first, ca: first.cert, requestCert: true }, ({ socket }, response) =>
      response.end(
        JSON.stringify({
          metadata: { name: 'n', uid: socket.getPeerCertificate().subject.CN, resourceVersion: '1' },
        }),
      ),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());

    const write = (name, content) => {
      writeFileSync(join(homeDir, name), content);
      return join(homeDir, name);
    };
    const field = (name, pem) =>
      place === 'the kubeconfig' ? { [`${name}-data`]: btoa(pem) } : { [name]: write(name, pem) };
    const issue = ({ cert, key }) =>
      write(
        'config',
        kubeconfigFor(
          { server: `https://127.0.0.1:${server.address().port}`, ...field('certificate-authority', cert) },
          { ...field('client-certificate', cert), ...field('client-key', key) },
        ),
      );
    const { cluster } = connectCluster(
      loadKubeContext({ kubeconfig: issue(first), env: {}, homeDir }),
      'test',
    );
    const signedInAs = async () =>
      JSON.stringify(await cluster.get(NAMESPACES, { namespace: '', name: 'n' }));
    expect(await signedInAs()).toContain('"first"');

    server.setSecureContext({ ...second, ca: second.cert });
    server.closeAllConnections();
    issue(second);
    // Well before the files would be read again in any case.
    await expect.poll(signedInAs, { timeout: 45_000 }).toContain('"second"');
  },
);
