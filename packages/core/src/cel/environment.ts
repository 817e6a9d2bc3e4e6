import { celEnv } from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { METER_FUNCTIONS } from './meter.ts';

export const MAX_EXPRESSION_LENGTH = 4096;

export const environment = celEnv({ funcs: [...strings, ...METER_FUNCTIONS] });
