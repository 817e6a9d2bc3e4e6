const LETTER_OR_DIGIT = /[A-Za-z\d]/;
const SEPARATOR = /[\s=:@>"']/;
const LONG_RUN = 12;
/** The tokens that can do without a long run. */
const TOKEN_PREFIX = /glpat-|xox.-/;

const classOf = (character: string): 'run' | 'separator' | 'dash' | 'other' => {
  if (LETTER_OR_DIGIT.test(character)) return 'run';
  if (SEPARATOR.test(character)) return 'separator';
  return character === '-' ? 'dash' : 'other';
};
const ASCII_CLASSES = Array.from({ length: 128 }, (_, code) => classOf(String.fromCharCode(code)));

/**
 * Most values are one short word or a path. Anything that `redactText` finds has a separator, or a long run of letters
 * and digits. Every text of every object comes through here, and a loop is quicker than a pattern.
 */
export function mayHoldSecret(text: string): boolean {
  let run = 0;
  let hasDash = false;
  for (let index = 0; index < text.length; index += 1) {
    const found = ASCII_CLASSES[text.charCodeAt(index)] ?? classOf(text.charAt(index));
    run = found === 'run' ? run + 1 : 0;
    if (found === 'separator' || run === LONG_RUN) return true;
    hasDash ||= found === 'dash';
  }
  return hasDash && TOKEN_PREFIX.test(text);
}
