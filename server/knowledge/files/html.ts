import { convert, type FormatCallback } from 'html-to-text';

/** Text that a reader would not see must not reach an agent either. */
const UNSEEN = [
  ...['head', 'title', 'script', 'style', 'template', 'noscript', 'svg', 'img', 'nav', '[hidden]'],
  ...['display:none', 'display: none', 'visibility:hidden', 'visibility: hidden'].map(
    (rule) => `[style*="${rule}" i]`,
  ),
];

const heading: FormatCallback = (element, walk, builder) => {
  builder.openBlock({ leadingLineBreaks: 2 });
  builder.addInline(`${'#'.repeat(Number(element.name?.[1]))} `);
  walk(element.children, builder);
  builder.closeBlock({ trailingLineBreaks: 2 });
};

const cell: FormatCallback = (element, walk, builder) => {
  walk(element.children, builder);
  builder.addInline(' | ');
};

/** The page as text, with its headings written as Markdown's. */
export function readHtml(html: string): { text: string; title: string } {
  const text = convert(html, {
    wordwrap: false,
    limits: { maxInputLength: html.length + 1 },
    formatters: { heading, cell },
    selectors: [
      ...UNSEEN.map((selector) => ({ selector, format: 'skip' })),
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, format: 'heading' })),
      ...['td', 'th'].map((selector) => ({ selector, format: 'cell' })),
      ...['tr', 'dt', 'dd'].map((selector) => ({ selector, format: 'block' })),
      { selector: 'a', format: 'inline' },
    ],
  });
  const title = /<title[^>]{0,200}>([^<]{1,1000})</i.exec(html)?.[1] ?? '';
  return { text: text.replace(/ \|$/gm, ''), title: convert(title, { wordwrap: false }) };
}
