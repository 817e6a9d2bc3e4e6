import { BUILT_IN_KINDS } from '@sexton/model';
import { expect, test } from 'vitest';
import { lenientKindFinder } from '../src/settings/kinds-in-flags.ts';

const custom = (kind, plural) => ({ kind, plural, shortNames: [] });
const SERVED = [
  ...BUILT_IN_KINDS,
  custom('Certificate.cert-manager.io', 'certificates'),
  custom('Route.new.io', 'routes'),
];
const REMEMBERED = [...SERVED, custom('Route.old.io', 'routes'), custom('Backup.velero.io', 'backups')];

function find(flag, spelling) {
  let isAwaited = false;
  const kind = lenientKindFinder(SERVED, REMEMBERED, () => (isAwaited = true))(flag, spelling);
  return isAwaited ? `awaits ${kind}` : kind;
}

test.each([
  ['--protect', 'backups', 'Backup.velero.io'],
  ['--watch', 'routes', 'Route.new.io'],
  ['--watch', 'widgets', 'awaits widgets'],
  ['--ignore', 'PodSecurityPolicy.policy', 'awaits PodSecurityPolicy.policy'],
  ['--protect', 'issuers.cert-manager.io', 'awaits issuers.cert-manager.io'],
  ['--redact', 'Widget.example.com', 'awaits Widget.example.com'],
])('%s %s gives %s', (flag, spelling, expected) => {
  expect(find(flag, spelling)).toBe(expected);
});

test.each([
  ['--watch', 'deploymnet', 'Did you mean "Deployment.apps"?'],
  ['--protect', 'Secrte', 'Did you mean "Secret"?'],
  ['--protect', 'Certificate.certmanager.io', 'Did you mean "Certificate.cert-manager.io"?'],
  ['--redact', 'Bakcup.velero.io', 'Unknown kind'],
  ['--protect', 'Certificate.cert-manager', 'write its whole group'],
  ['--redact', 'widgets', 'write its whole group'],
  ['--watch', 'v1/pods', 'Unknown kind'],
])('%s %s is refused', (flag, spelling, message) => {
  expect(() => find(flag, spelling)).toThrow(message);
});
