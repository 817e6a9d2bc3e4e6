import { dig, digText, type Json, type Kind } from '@sexton/model';
import {
  AGE,
  at,
  type Column,
  column,
  firstFew,
  labelsText,
  listAt,
  NONE,
  selectorText,
  text,
  wide,
} from './column.ts';

const UNSET = '<unset>';

function balancersOf(object: Json): string[] {
  const addresses = listAt(object, 'status.loadBalancer.ingress').flatMap(
    (each) => digText(each, 'ip') ?? digText(each, 'hostname') ?? [],
  );
  return [...new Set(addresses)].sort();
}

function externalAddressOf(service: Json): string {
  const [type, own] = [at(service, 'spec.type'), listAt(service, 'spec.externalIPs')];
  if (type === 'ExternalName') return String(at(service, 'spec.externalName'));
  return type === 'LoadBalancer'
    ? [...balancersOf(service), ...own].join() || '<pending>'
    : own.join() || NONE;
}

function portsOf(service: Json): string {
  const describe = (port: Json): string =>
    `${[dig(port, 'port'), dig(port, 'nodePort')].filter(Boolean).join(':')}/${dig(port, 'protocol')}`;
  return listAt(service, 'spec.ports').map(describe).join() || NONE;
}

function addressesOf(endpoints: Json): string {
  const subsets = listAt(endpoints, 'subsets');
  const addresses = subsets.flatMap((subset) => {
    const [ips, ports] = [
      listAt(subset, 'addresses').map((each) => String(dig(each, 'ip'))),
      listAt(subset, 'ports'),
    ];
    const withPort = (port: Json): string[] =>
      ips.map((ip) => `${ip.includes(':') ? `[${ip}]` : ip}:${dig(port, 'port')}`);
    return ports.length > 0 ? ports.flatMap(withPort) : ips;
  });
  return subsets.length > 0 ? firstFew(addresses) : NONE;
}

export const NETWORK_COLUMNS: Readonly<Record<Kind, readonly Column[]>> = {
  Service: [
    text('Type', 'spec.type'),
    text('Cluster-IP', 'spec.clusterIP', NONE),
    column('External-IP', externalAddressOf),
    column('Port(s)', portsOf),
    AGE,
    ...wide(column('Selector', (service) => labelsText(at(service, 'spec.selector')))),
  ],
  Endpoints: [column('Endpoints', addressesOf), AGE],
  'EndpointSlice.discovery.k8s.io': [
    text('AddressType', 'addressType'),
    column(
      'Ports',
      (slice) =>
        firstFew(
          listAt(slice, 'ports').map((port) => String(dig(port, 'port') ?? dig(port, 'name') ?? '*')),
        ) || UNSET,
    ),
    column(
      'Endpoints',
      (slice) =>
        firstFew(listAt(slice, 'endpoints').flatMap((each) => listAt(each, 'addresses').map(String))) ||
        UNSET,
    ),
    AGE,
  ],
  'Ingress.networking.k8s.io': [
    text('Class', 'spec.ingressClassName', NONE),
    column(
      'Hosts',
      (ingress) =>
        firstFew(listAt(ingress, 'spec.rules').flatMap((rule) => digText(rule, 'host') || [])) || '*',
    ),
    column('Address', (ingress) => balancersOf(ingress).join()),
    column('Ports', (ingress) => (listAt(ingress, 'spec.tls').length > 0 ? '80, 443' : '80')),
    AGE,
  ],
  'NetworkPolicy.networking.k8s.io': [
    column('Pod-Selector', (policy) => selectorText(at(policy, 'spec.podSelector'))),
    AGE,
  ],
};
