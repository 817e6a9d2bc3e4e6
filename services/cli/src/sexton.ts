#!/usr/bin/env node
import { main } from './main.ts';

// It is not an error if a reader such as `head` closes the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

const exitCode = await main(process.argv);
// Nothing that is still open, such as an authentication plugin that hangs, may keep the process alive.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))),
);
process.exit(exitCode);
