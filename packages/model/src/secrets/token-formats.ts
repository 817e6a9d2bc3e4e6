import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Span } from './span.ts';

/** Sexton has wider checks of its own for URLs, private keys and named values. The last two read files and comments. */
const LEFT_OUT = /-(?:basicauth|database-connection-string|privatekey|aws|gcp|filter-comments)$/;

/** Formats that secretlint's preset lacks: a JWT, a password's hash, an age key, Stripe's and Google's keys, and chat webhooks. */
const MORE_FORMATS =
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*|\$(?:2[abxy]|apr1|[156y]|argon2id?)\$[\w./$=,+]{20,}|AGE-SECRET-KEY-1\w{58}|\b[sr]k_live_\w{20,}|\bAIza[\w-]{35}|(?<=discord(?:app)?\.com\/api\/webhooks\/|\.webhook\.office\.com\/)\S{20,}/g;

const LONG_WORD = /(?<![\w.:/+=$,@-])[\w.:/+=$,@-]{24,}/g;
/** A token has a long run that is neither a name nor a digest. */
const RANDOM_RUN = /(?<![A-Za-z\d])(?![a-f\d]+(?![A-Za-z\d]))[A-Za-z\d]{12}|[_.-][a-f\d]{32}|glpat-|xox.-/;
/** No token is longer. What is, is searched in overlapping parts, so that no pattern's cost can grow with the text. */
const MAX_TOKEN_LENGTH = 4096;

let reported: Span[] = [];

/**
 * secretlint's own runner is asynchronous, and builds a report for each file. Its rules are plain functions of a text,
 * so they are called directly, with as much of a context as they use.
 */
const scanners = rules
  .filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map((rule) => {
    const context = {
      createTranslator: () => () => undefined,
      report: ({ range }: { range: Span }) => reported.push(range),
    };
    return (rule.create(context as never, {}) as { file(source: { content: string }): void }).file;
  });

/** The tokens in a text whose format gives them away, whatever they are called. */
export function* knownTokens(text: string): Generator<Span> {
  for (const { 0: word, index } of text.matchAll(LONG_WORD)) {
    if (!RANDOM_RUN.test(word)) continue;
    for (let from = 0; from < word.length; from += MAX_TOKEN_LENGTH) {
      const content = word.slice(from, from + 2 * MAX_TOKEN_LENGTH);
      reported = [...content.matchAll(MORE_FORMATS)].map((match) => [
        match.index,
        match.index + match[0].length,
      ]);
      for (const scan of scanners) scan({ content });
      for (const [start, end] of reported) yield [index + from + start, index + from + end];
    }
  }
}
