import { dig } from '../../json/json.ts';
import type { Convention } from '../convention.ts';

export const VELERO: Convention = {
  isRestored: (object) => dig(object, 'metadata', 'labels', 'velero.io/restore-name') !== undefined,
  plainDomains: ['velero.io'],
};
