import type { Server } from 'node:tls';
import type { Logger } from '@sexton/engine';
import { messageOf } from '@sexton/model';

/** In PEM. */
export interface Certificate {
  readonly cert: string;
  readonly key: string;
}

/** Checks for a renewed certificate on each connection. While the files are invalid, the last one is served. */
export function reloadCertificate(server: Server, read: () => Certificate, logger: Logger): void {
  let served: Certificate | undefined;
  let fault: string | undefined;
  server.prependListener('connection', () => {
    try {
      const present = read();
      fault = undefined;
      if (present.cert === served?.cert) return;
      server.setSecureContext(present);
      if (served) logger.info({}, 'Serving a renewed certificate.');
      served = present;
    } catch (error) {
      if (fault !== messageOf(error))
        logger.warn({}, `${messageOf(error)} The last certificate is still served.`);
      fault = messageOf(error);
    }
  });
}
