/** The text of one JSON value, or of invalid input in its place, and the line on which it begins. */
export interface JsonText {
  readonly line: number;
  readonly text: string;
}

/** Within a value, an object or a list can only come after one of these. */
const BEFORE_A_VALUE = ':,[';

/**
 * Splits text into JSON values, with or without line breaks between and within them. A truncated value ends at the
 * first character that cannot be JSON, so the values after it are not lost.
 */
export class JsonSplitter {
  /** The current line number. */
  line: number;
  #firstLine = 0;
  #unfinished = '';
  #depth = 0;
  #isInString = false;
  #isEscaped = false;
  /** The piece's last character that is neither blank nor within a string. Empty between pieces. */
  #last = '';

  constructor(line = 1) {
    this.line = line;
  }

  get unfinishedLength(): number {
    return this.#unfinished.length;
  }

  /** The pieces that end in this chunk. */
  push(chunk: string): JsonText[] {
    const pieces: JsonText[] = [];
    let start = 0;
    const cutAt = (index: number): void => {
      this.#unfinished += chunk.slice(start, index);
      start = index;
      pieces.push(...this.end());
    };
    for (let index = 0; index < chunk.length; index += 1) {
      const character = chunk.charAt(index);
      if (character === '\n') {
        if (this.#isInString || this.#depth === 0) cutAt(index);
        this.line += 1;
      } else if (this.#isInString) {
        this.#isInString = this.#isEscaped || character !== '"';
        this.#isEscaped = !this.#isEscaped && character === '\\';
      } else if (character > ' ' && character !== '\uFEFF') {
        const opens = character === '{' || character === '[';
        if (opens && this.#depth > 0 && !BEFORE_A_VALUE.includes(this.#last)) cutAt(index);
        if (this.#last === '') [start, this.#firstLine, this.#unfinished] = [index, this.line, ''];
        this.#last = character;
        this.#isInString = character === '"';
        if (opens) this.#depth += 1;
        else if ((character === '}' || character === ']') && this.#depth > 0 && --this.#depth === 0)
          cutAt(index + 1);
      }
    }
    if (this.#last !== '') this.#unfinished += chunk.slice(start);
    return pieces;
  }

  /** The piece that is unfinished, if there is one. */
  end(): JsonText[] {
    const pieces = this.#last === '' ? [] : [{ line: this.#firstLine, text: this.#unfinished }];
    [this.#unfinished, this.#last, this.#depth, this.#isInString, this.#isEscaped] = [
      '',
      '',
      0,
      false,
      false,
    ];
    return pieces;
  }
}
