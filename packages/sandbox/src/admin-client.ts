import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';
import { canonicalJson, type Json, parseJson } from '@sexton/model';

export interface AdminReply {
  readonly status: number;
  readonly body: Json | undefined;
}

/** Plain requests as a sandbox's administrator. A PATCH is a merge patch. */
export type AdminClient = (method: string, path: string, body?: object) => Promise<AdminReply>;

export function adminClient(url: string, caFile: string, token: string): AdminClient {
  let agent: Agent | undefined;
  return (method, path, body) =>
    new Promise((resolve, reject) => {
      // The API server writes its certificate as it starts, so there may be none yet.
      const ca = agent ? undefined : readFileSync(caFile, 'utf8');
      if (ca?.trimEnd().endsWith('END CERTIFICATE-----'))
        agent = new Agent({ ca, keepAlive: true, maxSockets: 32 });
      const payload = Buffer.from(body ? canonicalJson(body) : '');
      const headers = {
        Authorization: `Bearer ${token}`,
        'Content-Type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
        'Content-Length': payload.length,
      };
      request(url + path, { method, headers, agent }, (response) => {
        text(response).then(
          (reply) => resolve({ status: response.statusCode ?? 0, body: parseJson(reply) }),
          reject,
        );
      })
        .on('error', reject)
        .end(payload);
    });
}
