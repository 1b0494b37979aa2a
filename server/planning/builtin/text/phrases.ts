import type { Clause } from './clauses';
import { DETERMINERS } from './english';
import type { Token } from './tokens';

/** The words of each phrase that opens with "the", "that" or the like: "the encrypted data". */
export function definitePhrases({ tokens }: Clause): Token[][] {
  return tokens.flatMap((token, index) => {
    if (!DETERMINERS.has(token.lower) || token.lower === 'a' || token.lower === 'an') return [];
    const rest = tokens.slice(index + 1, index + 6);
    const end = rest.findIndex(
      (next) => next.kind !== 'word' || (next.terms.length === 0 && next.lower !== 's'),
    );
    // "The account with number 7" brings its own value.
    const after = rest.slice(end, end + 4).map(({ kind }) => kind);
    const valued = end >= 0 && (after[0] === 'quote' || after[0] === 'code' || after[0] === 'number');
    return valued ? [] : [rest.slice(0, end < 0 ? undefined : end)];
  });
}
