import { detect, replaceSpans, type Detector } from './detect';

/** How much of the text already passed on a detector may look back at. */
const CONTEXT = 48;
const LONGEST_TOKEN = 4096;
const TOKEN_CHARACTER = /[\w.%+@-]/;

/** Gives the same output however its input is cut up. */
export interface TextFilter {
  /** Returns as much as is now certain. */
  push(text: string): string;
  /** Returns all that is left, with `text` added. */
  end(text?: string): string;
}

/**
 * Holds back whatever a later piece could turn into a match: the last `reach` characters, and the whole
 * of a token, such as a key, that reaches into them.
 */
export function createTextFilter(
  detectors: readonly Detector[],
  reach: number,
  replacement: (kind: string, value: string) => string,
): TextFilter {
  let buffer = '';
  let passed = 0;

  function release(upTo: number): string {
    if (upTo <= passed) return '';
    const spans = detect(buffer, detectors, passed).filter(({ start }) => start < upTo);
    const last = spans.at(-1);
    const cut = last && last.end > upTo ? (spans.pop()?.start ?? upTo) : upTo;
    const output = replaceSpans(buffer, spans, replacement, [passed, cut]);
    passed = Math.min(cut, CONTEXT);
    buffer = buffer.slice(cut - passed);
    return output;
  }

  return {
    push(text) {
      buffer += text;
      let cut = buffer.length - reach;
      const earliest = Math.max(passed, cut - LONGEST_TOKEN);
      while (cut > earliest && TOKEN_CHARACTER.test(buffer.charAt(cut - 1))) cut--;
      const splitsPair = (buffer.codePointAt(cut - 1) ?? 0) > 0xffff;
      return release(splitsPair ? cut - 1 : cut);
    },
    end(text = '') {
      buffer += text;
      return release(buffer.length);
    },
  };
}
