import { z } from 'zod';

export const passageSchema = z.object({
  text: z.string(),
  /** The headings above it, or its page. */
  section: z.string().nullable(),
});
export type Passage = z.infer<typeof passageSchema>;

/** About what a small embedding model reads. */
const LONGEST = 1000;
/** Where a long text is cut, best first. */
const BREAKS = [/\n\n/g, /[.!?:]\s|[。！？]/g, /\n/g, /\s/g];

export function cut(text: string, section: string | null): Passage[] {
  const passages: Passage[] = [];
  for (let start = 0; start < text.length;) {
    const window = text.slice(start, start + LONGEST);
    const breaks = text.length - start > LONGEST ? BREAKS : [];
    const ends = breaks.map((pattern) => ([...window.matchAll(pattern)].at(-1)?.index ?? 0) + 1);
    const length = ends.find((end) => end > LONGEST / 3) ?? window.replace(/[\ud800-\udbff]$/, '').length;
    passages.push({ text: window.slice(0, length).trim(), section });
    start += length;
  }
  return passages.filter((passage) => passage.text);
}

/** Cuts Markdown at its headings, so that no passage mixes two subjects. `title` is its first heading. */
export function cutMarkdown(text: string): { passages: Passage[]; title: string } {
  const sections = [{ headings: [] as string[], lines: [] as string[] }];
  let fenced = false;
  const underlined = (_: string, words: string, rule: string): string =>
    `${rule[0] === '=' ? '#' : '##'} ${words}`;
  for (const line of text
    .replace(/(?<=^|\n\n)([^\n#]{1,200})\n(={3,}|-{3,})(?=\n|$)/g, underlined)
    .split('\n')) {
    if (/^\s{0,3}(```|~~~)/.test(line)) fenced = !fenced;
    const [, marks, words] = (!fenced && /^(#{1,6})[ \t]+(.{1,300}?)(?: #+)?$/.exec(line)) || [];
    const last = sections.at(-1);
    if (!marks || !words) last?.lines.push(line);
    else {
      const above = Array.from({ length: marks.length - 1 }, (_, level) => last?.headings[level] ?? '');
      sections.push({ headings: [...above, words], lines: [] });
    }
  }
  const title = sections[0]?.lines.join('').trim() ? '' : (sections[1]?.headings.at(-1) ?? '');
  const passages = sections.flatMap(({ headings, lines }) =>
    cut(lines.join('\n').trim(), headings.filter((one) => one && one !== title).join(' › ') || null),
  );
  return { passages, title };
}
