export { type Opener, openerFor } from './open.ts';
export { checkRecipients, type Sealer, sealer } from './seal.ts';
