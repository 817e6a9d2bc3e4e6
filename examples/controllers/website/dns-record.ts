import { defineResource } from 'kube-sexton';

interface DnsRecord {
  host: string;
  target: string;
}

const api = process.env.DNS_API ?? 'http://127.0.0.1:8053';

// A record is stored under its key. So a second PUT makes no second record, and a DELETE cannot hit someone else's.
async function put(record: DnsRecord, { key, signal }: { key: string; signal: AbortSignal }) {
  const response = await fetch(`${api}/records/${key}`, {
    method: 'PUT',
    body: JSON.stringify(record),
    signal,
  });
  if (!response.ok) throw new Error(`The DNS service answered ${response.status}.`);
  return (await response.json()) as { host: string; editCode: string };
}

export const dnsRecord = defineResource({
  name: 'dns-record',
  secret: ['editCode'],
  create: put,
  update: put,
  async remove(_record, { key, signal }) {
    const response = await fetch(`${api}/records/${key}`, { method: 'DELETE', signal });
    if (!response.ok && response.status !== 404)
      throw new Error(`The DNS service answered ${response.status}.`);
    return response.ok ? undefined : 'absent';
  },
});
