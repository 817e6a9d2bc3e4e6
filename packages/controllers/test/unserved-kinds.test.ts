import { expect, test } from 'vitest';
import { kindMeantBy } from '../src/teardown/unserved-kinds.ts';

const SERVED = [
  { kind: 'TCPRoute.gateway.example.com', plural: 'tcproutes', shortNames: [] },
  { kind: 'Policy.mesh.example.com', plural: 'policies', shortNames: ['pol'] },
  { kind: 'Order.acme.mesh.example.com', plural: 'orders', shortNames: [] },
];

test.each([
  ['TCPRuote.gateway.example.com', 'TCPRoute.gateway.example.com'],
  ['TCPRoite.gateway.example.com', 'TCPRoute.gateway.example.com'],
  ['TCPRte.gateway.example.com', 'TCPRoute.gateway.example.com'],
  ['TCPRoute.gatway.example.con', 'TCPRoute.gateway.example.com'],
  ['Policies.mesh.example.com', 'Policy.mesh.example.com'],
  ['Order.mesh.example.com', 'Order.acme.mesh.example.com'],
  ['TLSRoute.gateway.example.com', undefined],
  ['Sidecar.mesh.example.com', undefined],
  ['Policy.other.org', undefined],
])('%s is a misspelling of %s', (kind, meant) => {
  expect(kindMeantBy(kind, SERVED)).toBe(meant);
});
