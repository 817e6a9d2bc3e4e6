import { readdirSync, readFileSync } from 'node:fs';

/** By how the kernel names their processes. */
const PROGRAMS = {
  Sexton: /^(node|MainThread|sexton)/,
  PostgreSQL: /^postgres/,
  Valkey: /^valkey/,
  'the API server and etcd': /^(kube-apiserver|etcd)/,
  'the collector': /^kube-controller/,
};

export function statOf(pid) {
  const [, name, rest] = /\((.*)\) (.*)/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = rest.split(' ').map(Number);
  return { pid: Number(pid), name, parent: fields[1], seconds: (fields[11] + fields[12]) / 100 };
}

function descendants() {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        return statOf(pid);
      } catch {
        return []; // It has just ended.
      }
    });
  const under = (pid) =>
    all.filter(({ parent }) => parent === pid).flatMap((each) => [each, ...under(each.pid)]);
  return under(process.pid);
}

/** Starts a count of the processor time that each of the benchmark's programs uses. */
export function countCoreSeconds() {
  const before = new Map(descendants().map(({ pid, seconds }) => [pid, seconds]));
  return () => {
    const after = descendants();
    return Object.entries(PROGRAMS).map(([program, pattern]) => {
      const each = after
        .filter(({ name }) => pattern.test(name))
        .map(({ pid, seconds }) => seconds - (before.get(pid) ?? 0));
      return {
        program,
        seconds: each.reduce((sum, seconds) => sum + seconds, 0),
        most: Math.max(0, ...each),
      };
    });
  };
}
