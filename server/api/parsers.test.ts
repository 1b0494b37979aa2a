import { parse as parseCsv } from 'csv-parse/sync';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { convert } from 'html-to-text';
import { expect, test } from 'vitest';
import { decodeResult } from '../a2a/decode';
import { createStreamReader } from '../a2a/decode-stream';
import { WireError } from '../a2a/wire';
import { markup } from '../audit/bundle/html';
import { printable } from '../cli/printable';
import { decodeText } from '../domain/decode-text';
import { Unreadable, eachLine, readWhole } from '../domain/evidence/verify/source';
import { openZip } from '../domain/evidence/verify/zip';
import { readWorkflow, writeWorkflow } from '../domain/workflow-yaml';
import { readFiles } from '../operations/config/read-files';
import { tokenize } from '../planning/builtin/text/tokens';
import { toCsv } from '../platform/csv';
import { clientAddress } from './proxy';

// The readers and writers of outside text that have no property test beside them. They span the layers, so they are here.

const holds = (property, numRuns = 100) => fc.assert(property, { seed: 1, numRuns });
const madeOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 25, size: 'max' });
const anyText = fc.oneof(
  fc.string({ unit: 'grapheme' }),
  madeOf(...'<>&"\'=+-@,;:#*[]{}|\\ \t\r\na1', '\x1b[2J', '\x9b', '\u202e', '<script>', '&lt;', 'null'),
);

function cut(bytes, size) {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
}

test('a workflow that is written out is read back the same', () => {
  const text = anyText.map((given) => `a${given}z`);
  const value = fc.jsonValue({ maxDepth: 2 }).map((given) => JSON.parse(JSON.stringify({ given })));
  holds(
    fc.property(text, value, (instruction, given) => {
      const { workflow } = readWorkflow('{ name: One, steps: [{ id: a, capability: b }] }');
      Object.assign(workflow.steps[0], { instruction, inputs: { note: { from: 'value', value: given } } });
      expect(readWorkflow(writeWorkflow(workflow))).toMatchObject({ workflow, problems: [] });
    }),
  );
});

test('any YAML gives a workflow or a problem on one of its lines, and no configuration throws', () => {
  const yaml = madeOf(
    ...[
      'name: ',
      'steps:',
      'useCases: ',
      'queues:',
      'id: ',
      '<<: ',
      '__proto__: ',
      '&a ',
      '*a',
      '!!set ',
      '? ',
    ],
    ...['\n', '\n  ', '\n- ', '\n---\n', 'a', '1', '~', ...'[]{},"|#\t'],
  );
  holds(
    fc.property(yaml, (text) => {
      const { workflow, problems } = readWorkflow(text);
      expect(workflow !== null || problems.length > 0).toBe(true);
      const all = [...problems, ...readFiles([{ name: 'a.yaml', text }]).problems];
      expect(all.filter(({ line }) => line < 1 || line > text.split('\n').length)).toEqual([]);
    }),
    300,
  );
});

test('aliases that multiply or hold themselves are refused', () => {
  const levels = Array.from({ length: 40 }, (_, at) => `x-${at + 1}: &a${at + 1} [*a${at}, *a${at}]`);
  for (const text of [['x-0: &a0 a', ...levels].join('\n'), 'name: &a [*a]', '['.repeat(5000)])
    expect(readWorkflow(text).problems[0].message).toMatch(/nested too deeply, or its aliases/);
});

test('text is the same in UTF-8, with a mark, and in UTF-16 either way round', () => {
  holds(
    fc.property(anyText, (text) => {
      const utf16 = () => Buffer.from(`\ufeff${text}`, 'utf16le');
      for (const bytes of [Buffer.from(text), Buffer.from(`\ufeff${text}`), utf16(), utf16().swap16()])
        expect(decodeText(bytes, 'It')).toBe(text);
    }),
  );
});

test('the tokens of a request are in order, and each is a part of it', () => {
  const request = madeOf(
    ...[
      'refund ',
      'ORD-1',
      '$',
      '1,000',
      '.5',
      'k',
      'twenty ',
      'dollars',
      'last ',
      '99999999999 ',
      'days ',
      'ago',
    ],
    ...['2026-13-45', '31 February ', 'in ', 'Q5 ', 'a@b.c', 'https://', '😀', '\ud800', ...' "\'“”-/:\n'],
  );
  holds(
    fc.property(request, (text) => {
      let reached = 0;
      for (const { start, end, text: written, amount = 0 } of tokenize(text)) {
        expect([start >= reached, end > start, Number.isNaN(amount)]).toEqual([true, true, false]);
        expect(text.slice(start, (reached = end))).toContain(written);
      }
    }),
    300,
  );
});

test('a reply of any shape is read, or is called a bad reply', () => {
  const key = fc.constantFrom(
    ...'task message status state id parts artifacts history text data file raw url metadata'.split(' '),
  );
  const values = [fc.constantFrom('completed', 'working', 'failed', '', 0, null, true)];
  holds(
    fc.property(fc.object({ key, values, maxDepth: 4 }), fc.boolean(), (body, nested) => {
      const answers = [body, { parts: [body] }, { status: { state: 'completed' }, ...body }];
      for (const answer of answers)
        try {
          expect(decodeResult(answer, nested).text).toBeTypeOf('string');
        } catch (error) {
          if (!(error instanceof WireError)) throw error;
        }
    }),
  );
});

function streamed(partsOfEach, chunkSize) {
  const events = [
    ...partsOfEach.map((parts) => ({ taskId: 't', append: true, artifact: { artifactId: 'a', parts } })),
    { taskId: 't', status: { state: 'completed' } },
  ];
  const bytes = Buffer.from(events.map((result) => `data: ${JSON.stringify({ result })}\r\n\r\n`).join(''));
  const reader = createStreamReader({ continues: false });
  for (const chunk of cut(bytes, chunkSize)) reader.feed(chunk);
  return decodeResult(reader.body(), false);
}

test('a stream gives the same text wherever it is cut', () => {
  holds(
    fc.property(fc.array(anyText), fc.integer({ min: 1, max: 40 }), (texts, size) => {
      expect(
        streamed(
          texts.map((text) => [{ text }]),
          size,
        ).text,
      ).toBe(texts.join(''));
    }),
  );
});

test('a reply of very many parts is put together', () => {
  const { data } = streamed(
    Array.from({ length: 30_000 }, (_, at) => [{ data: { [`k${at}`]: at } }]),
    65_536,
  );
  expect(Object.keys(data)).toHaveLength(30_000);
});

test('a zip gives back its files, and a damaged one is called unreadable', async () => {
  async function read(zip) {
    const source = await openZip({ size: zip.length, slice: async (start, end) => zip.subarray(start, end) });
    return Promise.all(source.names.map((name) => readWhole(source.read(name))));
  }
  const files = fc.array(fc.uint8Array(), { minLength: 1, maxLength: 3 });
  await holds(
    fc.asyncProperty(
      files,
      fc.constantFrom(0, 6),
      fc.nat(),
      fc.nat(255),
      async (contents, level, at, byte) => {
        const zip = zipSync(Object.fromEntries(contents.entries()), { level, mtime: '2026-01-01' });
        expect(await read(zip)).toEqual(contents);
        for (const damaged of [zip.with(at % zip.length, byte), zip.subarray(0, at % zip.length)])
          await read(damaged).catch((error) => expect(error).toBeInstanceOf(Unreadable));
      },
    ),
  );
});

test('lines are the same wherever a file is cut', async () => {
  const lines = fc.array(fc.json({ maxDepth: 1 }));
  await holds(
    fc.asyncProperty(lines, fc.integer({ min: 1, max: 20 }), async (given, size) => {
      const found = [];
      const chunks = cut(Buffer.from(given.map((line) => `${line}\n`).join('')), size);
      await eachLine(chunks, (line) => found.push(Buffer.from(line).toString()));
      expect(found).toEqual(given);
    }),
  );
});

test('X-Forwarded-For is believed only from a trusted proxy, whatever it says', () => {
  holds(
    fc.property(madeOf('10.0.0.1', '::1', '::ffff:', '%a', ':80', ...'[],. 1'), (header) => {
      expect(clientAddress('192.0.2.1', header, ['10.0.0.0/8'])).toBe('192.0.2.1');
      expect(clientAddress('10.0.0.2', `${header}, 192.0.2.9`, ['10.0.0.0/8'])).toBe('192.0.2.9');
      expect(clientAddress('10.0.0.2', header, ['10.0.0.0/8'])).toBeTypeOf('string');
    }),
  );
});

test('any text stays one cell of a CSV, and no formula', () => {
  holds(
    fc.property(anyText, (text) => {
      const [[cell, next], ...more] = parseCsv(toCsv([[text, 'next']]), { bom: true });
      expect([[text, `'${text}`].includes(cell), next, more]).toEqual([true, 'next', []]);
      expect(cell).not.toMatch(/^[=+@\t\r-]/);
    }),
  );
});

test('any text stays text in a report and in a terminal', () => {
  holds(
    fc.property(anyText, (given) => {
      const text = `a${printable(given)}z`;
      expect(text).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(convert(markup`<pre title="${text}">${text}</pre>`.text, { wordwrap: false })).toBe(text);
    }),
  );
});
