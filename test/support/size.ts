/** `npm run test:full` adds the tests that take minutes, and lengthens others. */
export const IS_FULL = process.env.SEXTON_TEST_SIZE === 'full';

export function sized(full: number): number {
  return IS_FULL ? full : full / 5;
}

/** For a test of what is the same on both set-ups. Each process that opens an embedded store takes seconds to do so. */
export const SET_UPS = IS_FULL ? ['production', 'embedded'] : ['production'];
