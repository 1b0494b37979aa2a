export const SCAN = Symbol('a page that is one image');

/** A real PDF. Each page is its lines of text, or `SCAN`. */
export function pdfOf(pages, { title = '', trailer = '' } = {}) {
  const stream = (dictionary, body) =>
    `<< ${dictionary} /Length ${body.length} >>\nstream\n${body}\nendstream`;
  const drawn = (page) =>
    page === SCAN
      ? 'q 612 0 0 792 0 0 cm /Scan Do Q'
      : `BT /Font 12 Tf 14 TL 72 720 Td ${page
          .split('\n')
          .map((line) => `(${line}) Tj T*`)
          .join(' ')} ET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, n) => `${6 + 2 * n} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    stream('/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8', 'azza'),
    `<< /Title (${title}) >>`,
    ...pages.flatMap((page, n) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${7 + 2 * n} 0 R
          /Resources << /Font << /Font 3 0 R >> /XObject << /Scan 4 0 R >> >> >>`,
      stream('', drawn(page)),
    ]),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 5 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, 'latin1');
}

/** The day that many days from now, in UTC. */
export const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

/** Imports one text under an id, and throws if it is refused. */
export async function addDocument(as, id, text, fields = {}) {
  const documents = [{ id, name: `${id}.md`, text, ...fields }];
  const [item] = (await as.api.knowledge.import.mutate({ documents })).items;
  if (item.outcome === 'failed') throw new Error(item.message);
  return item;
}
