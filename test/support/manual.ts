import { readdirSync, readFileSync } from 'node:fs';

export const PAGES = ['.', 'docs', 'docs/reference'].flatMap((dir) =>
  readdirSync(dir)
    .filter((name) => name.endsWith('.md'))
    .map((name) => (dir === '.' ? name : `${dir}/${name}`)),
);

/** A page's fenced blocks, each with the heading that it stands under. */
export function blocksOf(page) {
  const blocks = [];
  let heading = '';
  for (const [, title, language, text] of readFileSync(page, 'utf8').matchAll(
    /^#+ (.*)|^```(\w*)\n([\s\S]*?)^```$/gm,
  )) {
    if (title) heading = title;
    else blocks.push({ heading, language, text });
  }
  return blocks;
}

/** The commands under a heading, as one script. */
export function scriptIn(page, wanted): string {
  const blocks = blocksOf(page).filter(({ heading, language }) => heading === wanted && language === 'sh');
  if (blocks.length === 0) throw new Error(`${page} has no commands under "${wanted}".`);
  return blocks.map(({ text }) => text).join('');
}
