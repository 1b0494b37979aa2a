/** The most that a step is told beyond its instruction and its mapped fields. */
export const SUMMARY_WORDS = 200;
/** Bounds text that has no spaces to count words by. */
const CHARACTERS_PER_WORD = 20;

export function firstWords(text: string, count: number): string {
  return text
    .trim()
    .slice(0, count * CHARACTERS_PER_WORD)
    .split(/\s+/, count)
    .join(' ');
}
