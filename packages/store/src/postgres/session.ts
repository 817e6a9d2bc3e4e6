import { createHash } from 'node:crypto';
import type { Lease } from '@sexton/engine';
import type { Head } from '@sexton/model';
import pLimit from 'p-limit';
import type pg from 'pg';
import { type Connection, connectClient } from './connection.ts';
import { toProblem } from './database.ts';

export const APPEND_CHANNEL = 'sexton_appended';

const PING_INTERVAL_MS = 2000;
/** The server ends a session that is silent for this long, so a frozen process loses its leases. */
const SESSION_TIMEOUT_MS = 10_000;

/** The two halves of a lease's advisory lock. */
export function lockKeyOf(storeId: string, name: string): [number, number] {
  const digest = createHash('sha256').update(`${storeId}/${name}`).digest();
  return [digest.readUInt32BE(0) >>> 1, digest.readUInt32BE(4) >>> 1];
}

export interface SessionOptions {
  readonly storeId: string;
  /** The embedded engine has one session for all connections, and no other process appends to it. */
  readonly embedded: boolean;
  /** Called with the new head, and the name of the process that appended. */
  onAppend(head: Head, process: string): void;
}

/** The one long-lived connection of a process. It holds its leases and listens for other processes' appends. */
export class Session {
  readonly #connection: Connection;
  readonly #options: SessionOptions;
  readonly #held = new Map<string, AbortController>();
  readonly #oneAtATime = pLimit(1);
  #client: pg.Client | undefined;
  #ping: NodeJS.Timeout | undefined;

  constructor(connection: Connection, options: SessionOptions) {
    this.#connection = connection;
    this.#options = options;
  }

  lease(name: string): Promise<Lease | null> {
    return this.#oneAtATime(async () => {
      // Postgres would grant a session the same lock twice.
      if (this.#held.has(name)) return null;
      const key = lockKeyOf(this.#options.storeId, name);
      const { rows } = await this.#query('select pg_try_advisory_lock($1, $2) as granted', key);
      if (rows[0]?.granted !== true) return null;
      const lost = new AbortController();
      this.#held.set(name, lost);
      const release = async (): Promise<void> => {
        if (lost.signal.aborted) return;
        this.#held.delete(name);
        lost.abort();
        // If this fails the session is dropped, which frees the lock too.
        await this.#query('select pg_advisory_unlock($1, $2)', key).catch(() => {});
      };
      return { lost: lost.signal, release: () => this.#oneAtATime(release) };
    });
  }

  holds(name: string): boolean {
    return this.#held.has(name);
  }

  /** Connects if necessary. Listeners also poll, so a failure only makes them slower. */
  listen(): void {
    this.#oneAtATime(() => this.#query('select 1')).catch(() => {});
  }

  close(): Promise<void> {
    return this.#oneAtATime(async () => {
      if (this.#held.size > 0) await this.#query('select pg_advisory_unlock_all()').catch(() => {});
      this.#drop();
    });
  }

  async #query(text: string, values: unknown[] = []): Promise<pg.QueryResult> {
    try {
      return await (this.#client ?? (await this.#connect())).query(text, values);
    } catch (error) {
      this.#drop();
      throw toProblem(this.#connection.label, error);
    }
  }

  async #connect(): Promise<pg.Client> {
    const { embedded } = this.#options;
    const config = { ...this.#connection.config, query_timeout: embedded ? 0 : SESSION_TIMEOUT_MS };
    const client = await connectClient(
      { ...this.#connection, config },
      (ended) => this.#client === ended && this.#drop(),
    );
    this.#client = client;
    if (embedded) return client;
    client.on('notification', ({ payload = '' }) => this.#onNotification(payload));
    await client.query(`set idle_session_timeout = ${SESSION_TIMEOUT_MS}; listen ${APPEND_CHANNEL}`);
    this.#ping = setInterval(() => this.listen(), PING_INTERVAL_MS).unref();
    return client;
  }

  /** Stores in other schemas of the database share the channel. */
  #onNotification(payload: string): void {
    const [, storeId, position, hash = '', process = ''] =
      /^(\S+) (\d{1,15}) (\S+) (.*)$/s.exec(payload) ?? [];
    if (storeId === this.#options.storeId)
      this.#options.onAppend({ position: Number(position), hash }, process);
  }

  #drop(): void {
    clearInterval(this.#ping);
    this.#client?.end().catch(() => {});
    this.#client = undefined;
    const leases = [...this.#held.values()];
    this.#held.clear();
    for (const lost of leases) lost.abort();
  }
}
