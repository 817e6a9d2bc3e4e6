/** Two tests take minutes at their full size. `npm run test:full` gives them that, and `npm test` a fifth of it. */
export function sized(full: number): number {
  return process.env.SEXTON_TEST_SIZE === 'full' ? full : full / 5;
}
