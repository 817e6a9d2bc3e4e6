import { type ScalarTag, stringify } from 'yaml';
import { stringifyString } from 'yaml/util';

/** What kubectl's parser refuses or takes for a line break, and what a terminal would act on. */
const UNPRINTABLE = /[\p{Cc}\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/gu;
/** kubectl reads a number as Go does, which takes more forms than YAML, and ignores underscores anywhere. */
const GO_NUMBER = /^[-+]?(?:0[box][-+]?[\da-f]+|(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)$/i;
/** Parsers disagree about white space at either end of a block. */
const UNEVEN_BLOCK = /^\s|\s\n$|[^\S\n]$/;

const text: ScalarTag = {
  tag: 'tag:yaml.org,2002:str',
  default: true,
  identify: (value) => typeof value === 'string',
  resolve: (source) => source,
  stringify(node, context, ...callbacks) {
    const value = String(node.value);
    if (!needsQuotes(value)) return stringifyString(node, { ...context, actualString: true }, ...callbacks);
    // A long text keeps its lines, so that a diff of it is still one of lines. A backslash joins them.
    const lines = context.implicitKey ? [value] : value.split(/(?<=\n)/);
    const joined = lines.map((line, index) => (index > 0 && line[0] === ' ' ? '\\' : '') + escaped(line));
    return `"${joined.join(`\\\n${context.indent}`)}"`;
  },
};

/** As YAML 1.1, which is what kubectl reads: there, a bare `no` would be false. */
export function toYaml(value: object): string {
  return stringify(value, {
    aliasDuplicateObjects: false,
    lineWidth: 0,
    version: '1.1',
    directives: false,
    // The library's merge tag would print the text `<<` as YAML's key for merging maps.
    merge: false,
    customTags: (tags) => [
      text,
      ...tags.filter((tag) => typeof tag === 'string' || !/:(?:str|merge)$/.test(tag.tag)),
    ],
  });
}

function needsQuotes(value: string): boolean {
  return (
    value.replaceAll('\n', '').search(UNPRINTABLE) >= 0 ||
    UNEVEN_BLOCK.test(value) ||
    GO_NUMBER.test(value.replaceAll('_', '')) ||
    value === '<<' ||
    value === '='
  );
}

function escaped(line: string): string {
  return JSON.stringify(line)
    .slice(1, -1)
    .replace(UNPRINTABLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
