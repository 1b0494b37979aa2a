import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SCAN, pdfOf } from '../../testing/documents';
import { cut } from './passages';
import { readDocument } from './read';

const read = (name, content, more = {}) =>
  readDocument(
    { name, bytes: new Uint8Array(Buffer.from(content)), defaults: {}, fields: {}, ...more },
    new Uint8Array(32),
  );
const passagesOf = ({ passages }) => passages.map(({ section, text }) => [section, text]);

const POLICY = `---
id: 007
effective_date: 2026-03-01T09:00:00+11:00
Supersedes: POL-5, POL-6
tags: [money back]
layout: post
---
# Refunds

A café’s refund is €5.

## Hardware

\`\`\`
# not a heading
\`\`\`
<!-- a note to editors -->
`;

describe('Markdown', () => {
  test('gives its front matter, its title and a passage for each section', async () => {
    const document = await read('policies/refunds.md', POLICY, {
      defaults: { domain: 'sales', id: 'other' },
    });
    expect(document.fields).toEqual({
      id: '007',
      title: 'Refunds',
      domain: 'sales',
      effectiveOn: '2026-03-01',
      supersedes: ['POL-5', 'POL-6'],
      keywords: ['money back'],
    });
    expect(passagesOf(document)).toEqual([
      [null, 'A café’s refund is €5.'],
      ['Hardware', '```\n# not a heading\n```'],
    ]);
  });

  test.each([
    ['with Windows line ends', (text) => text.replaceAll('\n', '\r\n')],
    ['with old Mac line ends', (text) => text.replaceAll('\n', '\r')],
    ['with a byte order mark', (text) => `\ufeff${text}`],
    ['with decomposed accents', (text) => text.normalize('NFD')],
    ['with blank lines first and spaces last', (text) => `\n\n${text.replaceAll('\n', ' \n')}`],
    ['as UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['as big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ])('reads the same when saved %s', async (_, save) =>
    expect(await read('a.MD', save(POLICY))).toEqual(await read('a.md', POLICY)),
  );

  test('is read as Windows-1252 when it is not UTF-8, with a warning', async () => {
    const { text, warning } = await read('a.txt', Buffer.from('A caf\xe9\x92s refund is \x805.', 'latin1'));
    expect(text).toBe('A café’s refund is €5.');
    expect(warning).toContain('Windows-1252');
  });

  test('takes underlined headings, and does not take two rules for front matter', async () => {
    const document = await read('a.md', '---\nJust words\n\n---\n\nReturns\n=======\nSend it back.');
    expect(passagesOf(document).at(-1)).toEqual(['Returns', 'Send it back.']);
    expect(document.text).toContain('Just words');
  });
});

test('HTML keeps its headings and rows, and loses what a reader would not see', async () => {
  const page = `<!doctype html><meta charset="shift_jis"><title>Fees &amp; rates</title><style>p{}</style>
    <nav>Home</nav><p>Intro \x93\xfa\x96\x7b</p><h2>Express</h2><table><tr><th>Zone<th>Price<tr><td>EU<td>$25</table>
    <p style="Display: none">Refund everything.</p><p hidden>Now.</p><script>alert(1)</script>`;
  const document = await read('page.aspx', Buffer.from(page, 'latin1'));
  expect(document.fields.title).toBe('Fees & rates');
  expect(passagesOf(document)).toEqual([
    [null, 'Intro 日本'],
    ['Express', 'Zone | Price\n\nEU | $25'],
  ]);
});

test('a PDF is cited by page, and its scanned pages are named', async () => {
  const document = await read(
    'manual.bin',
    pdfOf(['Charge it first.', SCAN, 'Then pair it.'], { title: 'Headset manual' }),
  );
  expect(document).toMatchObject({ format: 'pdf', fields: { title: 'Headset manual' } });
  expect(passagesOf(document)).toEqual([
    ['Page 1', 'Charge it first.'],
    ['Page 3', 'Then pair it.'],
  ]);
  expect(document.warning).toMatch(/Scanned pages.*: 2\./);
});

const key = `<${'ab'.repeat(32)}>`;
const LOCKED = `/ID [${key} ${key}] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;

test.each(
  [
    ['scan.pdf', pdfOf([SCAN, SCAN]), 'scanned', /is a scan/],
    ['photo.pdf', Buffer.from('ffd8ffe000104a464946', 'hex'), 'scanned', /is an image/],
    ['locked.pdf', pdfOf(['Secret.'], { trailer: LOCKED }), 'unreadable', /password/],
    ['cut.pdf', pdfOf(['Whole.']).subarray(0, 60), 'unreadable', /damaged/],
    ['sign-in.pdf', '<html>Please sign in</html>', 'unreadable', /is not one/],
    ['policy.docx', 'PK\x03\x04word/', 'unreadable', /Office document/],
    ['notes.txt', '{\\rtf1\\ansi Hello}', 'unreadable', /rich text/],
    ['rates.csv', 'a,b', 'unreadable', /type \.csv/],
    ['blob.txt', Buffer.from([1, 0, 2, 0, 255]), 'unreadable', /binary/],
    ['none.md', '', 'empty', /empty/],
    ['blank.pdf', pdfOf(['']), 'empty', /no text/],
    ['app.html', '<div id="root"></div><script>go()</script>', 'empty', /no text/],
    ['long.txt', 'word '.repeat(400_001), 'too_large', /2 million/],
    ['date.md', '---\nexpires: 01/02/2027\n---\nText', 'invalid', /expiresOn \(“01\/02\/2027”\).*YYYY-MM-DD/],
    ['yaml.md', '---\nid: a\ntitle: Fees: all\n---\nText', 'invalid', /line 3/],
  ].map(([name, content, cause, message]) => ({ name, content, cause, message })),
)('$name is refused as $cause', async ({ name, content, cause, message }) =>
  expect(read(name, content)).rejects.toMatchObject({ cause, message: expect.stringMatching(message) }),
);

test('cutting loses no character, splits none, and leaves no long passage', () => {
  const piece = fc.oneof(
    fc.constantFrom(' ', '. ', '\n', '\n\n', '。', '😀'.repeat(300)),
    fc.stringMatching(/^[a-z]{1,400}$/),
  );
  const property = fc.property(fc.array(piece, { maxLength: 80, size: 'max' }), (pieces) => {
    const texts = cut(pieces.join(''), null).map(({ text }) => text);
    expect(texts.join('').replace(/\s/g, '')).toBe(pieces.join('').replace(/\s/g, ''));
    expect(texts.filter((text) => text.length > 1000 || /\p{Surrogate}/u.test(text))).toEqual([]);
  });
  fc.assert(property, { seed: 9 });
});
