import { setFlagsFromString } from 'node:v8';

/** Only the command does this. A program that imports Sexton keeps its own settings. */
export function tuneV8(): void {
  // V8 would optimise the embedded engine as it runs. For its SQL parser alone, that takes 600 MB on Node.js 24.
  setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');
  // On a large machine V8 lets the heap grow to four times the live data, as it does not know the Pod's limit.
  setFlagsFromString('--heap-growing-percent=60');
  // Node.js 20 optimises so early that it spends a quarter of a wave compiling. Later versions lack the flag.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1500000');
}
