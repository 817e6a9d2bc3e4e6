import { createWriteStream, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { checkExportFile, removeOnExit, reportingDamage } from '@sexton/host';
import { messageOf, Problem } from '@sexton/model';
import { flush } from '@sexton/store';
import type { SourceFlags } from '../flags.ts';
import { counted, print, printLines } from '../text/output.ts';
import { progressLine } from '../text/progress-line.ts';
import { withQueries } from '../wiring/with-queries.ts';

/** Writes a temporary file, and renames it only after it has been flushed and checked. */
export async function exportLog(
  flags: SourceFlags & { readonly force?: boolean },
  file: string,
): Promise<number> {
  const writeTo = (open: () => NodeJS.WritableStream, end: boolean): Promise<void> =>
    withQueries(flags, async (queries) =>
      pipeline(reportingDamage(await queries.export(), warn), open(), { end }),
    );
  if (file === '-') {
    if (process.stdout.isTTY) throw new Problem('input', 'An export is compressed. Name a file, or pipe it.');
    await writeTo(() => process.stdout, false);
    return 0;
  }
  const existing = statSync(file, { throwIfNoEntry: false });
  if (existing && !existing.isFile())
    throw new Problem('input', `${file} is not a file. For standard output, give -.`);
  if (existing?.size && !flags.force)
    throw new Problem('input', `${file} exists. Add --force to replace it.`);

  const unfinished = `${file}.${process.pid}.part`;
  removeOnExit(unfinished);
  await writeTo(() => createWriteStream(unfinished, { mode: 0o600, flush: true }), true).catch(
    (error: unknown) => {
      throw error instanceof Error && 'syscall' in error
        ? new Problem('refused', `Cannot write ${file}: ${messageOf(error).replace(/,.*/, '')}.`)
        : error;
    },
  );
  const { records, head, damage } = await checkExportFile(unfinished, 'The export', progressLine.show);
  renameSync(unfinished, file);
  flush(dirname(file));
  const bytes = statSync(file).size;
  print(flags, { file, records, bytes, position: head.position, headHash: head.hash, damage }, () => [
    `Exported ${counted(records, 'record')} to ${file}, in ${counted(bytes, 'byte')}.`,
    `Its last record and hash, for "sexton replay --expect-head", are ${head.position}:${head.hash}.`,
  ]);
  return 0;
}

function warn(damage: string): void {
  const advice = 'It is exported as it is, for "sexton replay" to examine, and cannot be imported.';
  printLines([`sexton: The log is broken. ${damage} ${advice}`], process.stderr);
}
