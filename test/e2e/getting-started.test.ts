import { expect, onTestFinished, test } from 'vitest';
import { blocksOf } from '../support/manual.ts';
import { temporaryFolder } from '../support/scene.ts';
import { newPlane } from '../support/servers.ts';
import { spawnSexton } from '../support/sexton.ts';
import { shellIn } from '../support/shell.ts';

/** Without what differs from run to run: uids, hashes, times, positions and the padding that follows from them. */
const blurred = (text) => text.replace(/[0-9a-f-]{36,}|\d+/g, '0').replace(/ +/g, ' ');

test('the first steps work as they are written, and give the output that is shown', async () => {
  const plane = await newPlane();
  onTestFinished(plane.stop);
  const home = temporaryFolder();
  const env = { KUBECONFIG: plane.kubeconfig, SEXTON_LISTEN: '127.0.0.1:0' };
  const sh = await shellIn(home, ['kubectl'], env);
  // The first block installs the command, which the shell here has already.
  const blocks = blocksOf('docs/getting-started.md').slice(1);
  expect(blocks.length).toBeGreaterThan(6);

  for (const { language, text } of blocks) {
    if (text === 'sexton run\n') {
      const sexton = spawnSexton(home, ['run'], { env });
      onTestFinished(() => sexton.stop('SIGKILL'));
      await sexton.started();
    } else if (language === 'sh') {
      await sh(plane.minorVersion >= 23 ? text : text.replace('crds | kubectl apply', '$& --validate=false'));
    } else {
      const [, command, shown] = /^\$ (.*)\n([\s\S]*)/.exec(text);
      const stretches = shown.split(/^ *…\n/m).map(blurred);
      const lacking = async () => {
        const output = blurred(await sh(command));
        return stretches.every((stretch) => output.includes(stretch)) ? '' : output;
      };
      await expect.poll(lacking, { message: command, interval: 1000 }).toBe('');
    }
  }
});
