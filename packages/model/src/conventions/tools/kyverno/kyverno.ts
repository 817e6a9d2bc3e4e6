import type { Convention } from '../../convention.ts';
import { dateInUtc, timeToLive } from '../../expiry-formats.ts';
import { markValues } from '../../metadata.ts';
import { intentOf } from './intent.ts';
import { readKyvernoLabels } from './labels.ts';
import { generateRulesOf, KYVERNO_POLICIES } from './policies.ts';

const TTL = 'cleanup.kyverno.io/ttl';

export const KYVERNO: Convention = {
  expiryMarks: [
    {
      key: TTL,
      formats: [timeToLive, dateInUtc],
      expected: 'a duration, or a date such as 2031-05-04T180000Z',
    },
  ],
  markPrefix: 'cleanup.kyverno.io/',
  plainDomains: ['kyverno.io'],
  // Kyverno reads this annotation only on an object that has its TTL.
  propagationOf: (object) =>
    markValues(object, TTL).length > 0 ? markValues(object, 'cleanup.kyverno.io/propagation-policy') : [],
  links: {
    name: 'Kyverno',
    policyKinds: Object.values(KYVERNO_POLICIES),
    crdSuffix: '.kyverno.io',
    rulesOf: generateRulesOf,
    read: (context) => {
      const labels = readKyvernoLabels(context);
      return labels && { named: labels.named, intent: intentOf(context, labels) };
    },
  },
};
