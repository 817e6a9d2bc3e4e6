import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from '../support/programs.ts';

/**
 * Follows the Dockerfile with no container engine. Each stage is a folder under `home`, and this machine's
 * Node.js stands for the base image. An instruction that it does not know is an error.
 */
export async function buildImage(context, home, args) {
  const ignored = readFileSync(join(context, '.dockerignore'), 'utf8').trim().split('\n');
  const isSent = (path) =>
    !ignored.some((line) =>
      line.startsWith('**/') ? path.endsWith(line.slice(2)) : path === join(context, line),
    );
  const image = { root: '', workDir: '', env: { ...process.env } };
  const instructions = {
    FROM(_base, _as, stage = 'image') {
      image.root = join(home, stage);
      mkdirSync(join(image.root, 'usr/local/bin'), { recursive: true });
    },
    WORKDIR(dir) {
      image.workDir = join(image.root, dir);
      mkdirSync(image.workDir, { recursive: true });
    },
    COPY(...words) {
      const [stage, from, to] = [/^--from=(.*)/.exec(words[0])?.[1], ...words.slice(-2)];
      const source = join(stage ? join(home, stage) : context, from);
      cpSync(source, join(image.workDir, to), {
        recursive: true,
        verbatimSymlinks: true,
        filter: stage ? undefined : isSent,
      });
    },
    ARG: (name) => Object.assign(image.env, { [name]: args[name] }),
    ENV: (pair) => Object.assign(image.env, Object.fromEntries([pair.split(/=(.*)/)])),
    RUN: (...words) =>
      execute('sh', ['-c', words.join(' ').replaceAll(' /', ` ${image.root}/`)], {
        cwd: image.workDir,
        env: image.env,
      }),
    USER: (user) => Object.assign(image, { uid: Number.parseInt(user, 10) }),
    ENTRYPOINT: (words) =>
      Object.assign(image, { entrypoint: join(image.root, 'usr/local/bin', JSON.parse(words)[0]) }),
    EXPOSE() {},
    CMD() {},
  };
  for (const line of readFileSync(join(context, 'infra/Dockerfile'), 'utf8').match(/^[^#\n].*/gm)) {
    const [instruction, ...words] = line.split(' ');
    await instructions[instruction](...words);
  }
  return image;
}
