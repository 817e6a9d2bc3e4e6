import { z } from 'zod';
import { PAGE_LIMIT } from './paging.ts';

export const textParameter = z.string().max(2000).optional();
/** A query string has only text, so numbers are parsed from it. */
export const between = (least: number, most: number): z.ZodOptional<z.ZodType<number>> =>
  z
    .preprocess(
      (value) => (/^\d{1,15}$/.test(String(value)) ? Number(value) : value),
      z
        .int('Expected a whole number')
        .min(least, `It must be from ${least} to ${most}`)
        .max(most, `It must be from ${least} to ${most}`),
    )
    .optional();
export const whole = between(0, Number.MAX_SAFE_INTEGER);
export const yesOrNo = z
  .preprocess((value) => (value === 'true' || value === 'false' ? value === 'true' : value), z.boolean())
  .optional();

export const paged = {
  limit: between(1, PAGE_LIMIT.max),
  cursor: textParameter.describe('The `next` of the page before'),
};
export const oneObject = {
  object: z.string().min(1).max(2000).describe('`KIND/NAME`, or a uid'),
  namespace: textParameter,
};
