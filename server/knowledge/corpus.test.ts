import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { standingOf } from '../domain/knowledge';
import { SCAN, addDocument, inDays, pdfOf } from '../testing/documents';
import { startModelServer } from '../testing/embeddings';
import { noticesOf } from '../testing/reviews';
import { useSignalbox } from '../testing/signalbox';
import { remindOwners } from './corpus/remind';
import { readInThread } from './files/reader';

const models = await startModelServer();
afterAll(() => models.stop());
const box = useSignalbox(models.settings);
const add = (id, text, fields, as = box.admin) => addDocument(as, id, text, fields);
const api = () => box.admin.api.knowledge;
const found = async (query, more = {}) =>
  (await api().search.mutate({ query, limit: 20, ...more })).passages.map(({ sourceId }) => sourceId);
const embedded = () => vi.waitUntil(async () => (await api().overview.query()).unembedded === 0, 30_000);

async function upload(files, fields = {}, as = box.admin) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  for (const [name, content] of Object.entries(files)) body.append('file', new Blob([content]), name);
  const response = await fetch(`${box.url}/api/v1/knowledge/files`, {
    method: 'POST',
    headers: as.headers,
    body,
  });
  return { status: response.status, ...(await response.json()) };
}

describe('import', () => {
  test('names the cause for each bad file, and imports the rest of the batch', async () => {
    const { items } = await upload(
      {
        'Lamps 2.md': '---\nsupersedes: lamps\n---\nLanterns burn paraffin.',
        'scan.pdf': pdfOf([SCAN]),
        'huge.txt': Buffer.alloc(21 * 2 ** 20, 'a'),
        'broken.pdf': '%PDF-1.7 and no more',
        'deep.html': `${'<div>'.repeat(20_000)}Hello`,
        'lamps.pdf': pdfOf(['Lanterns burn oil.']),
        'Größe.html': '<h1>Wicks</h1><p>Trim a lantern weekly.',
      },
      { domain: 'stores' },
    );
    expect(items.map(({ id, cause }) => id ?? cause)).toEqual([
      'lamps-2',
      'scanned',
      'too_large',
      'unreadable',
      'unreadable',
      'lamps',
      'größe',
    ]);
    expect(items[2].message).toContain('21 MB, and the limit is 20 MB');
    expect((await found('lantern', { domains: ['stores'] })).sort()).toEqual(['größe', 'lamps-2']);
  });

  test('a wrong field fails one text of a batch, not the others', async () => {
    const documents = [
      { name: 'late', text: 'Gates shut at nine.', effectiveOn: '1/2/2027' },
      { name: 'misspelt', text: 'Gates shut at ten.', domian: 'works' },
      { name: 'gates', text: 'Gates shut at dusk.' },
    ];
    expect((await box.admin.rest('POST', '/knowledge/documents', { documents })).body.items).toMatchObject([
      { cause: 'invalid', message: expect.stringMatching(/^effectiveOn: .*YYYY-MM-DD/) },
      { cause: 'invalid', message: expect.stringContaining('domian') },
      { outcome: 'imported' },
    ]);
  });

  test('a revision keeps the data domain and the review cycle of what it supersedes', async () => {
    await add('lockers-1', 'Lockers are cleared in May.', { domain: 'people', reviewEveryDays: 30 });
    await add('lockers-2', 'Lockers are cleared in June.', { supersedes: ['lockers-1'] });
    expect((await box.admin.rest('GET', '/knowledge/documents/lockers-2')).body).toMatchObject({
      domain: 'people',
      reviewEveryDays: 30,
    });
    expect(await found('lockers', { domains: ['general'] })).toEqual([]);
    await add('perks', 'Fruit is free.');
    await expect(add('staff', 'All in one.', { supersedes: ['lockers-2', 'perks'] })).rejects.toThrow(
      /several data domains/,
    );
  });

  test('a file that takes too long is given up, and the next is read', async () => {
    const file = (text) => ({ name: 'a.txt', bytes: Buffer.from(text), defaults: {}, fields: {} });
    await expect(readInThread(box.platform, file('slow words '.repeat(150_000)), 1)).rejects.toThrow(
      /took more than/,
    );
    expect((await readInThread(box.platform, file('Quick.'))).text).toBe('Quick.');
  });

  test('the same text again changes nothing, and other text never replaces it silently', async () => {
    const outcome = async (text, fields) => (await upload({ 'kilns.txt': text }, fields)).items[0];
    await outcome('Kilns cool overnight.');
    expect(await outcome('Kilns cool overnight.\r\n')).toMatchObject({ outcome: 'unchanged' });
    expect(await outcome('Kilns cool overnight.', { domain: 'works' })).toMatchObject({ outcome: 'updated' });
    expect(await outcome('Kilns cool for a week.')).toMatchObject({ cause: 'taken' });
    expect(await outcome('Kilns cool for a week.', { supersedes: 'kiln' })).toMatchObject({
      cause: 'unknown_document',
    });
    expect(await outcome('Kilns cool for a week.', { supersedes: 'kilns' })).toMatchObject({ id: 'kilns-2' });
    expect(await found('kiln')).toEqual(['kilns-2']);
    await expect(api().change.mutate({ id: 'kilns', supersedes: ['kilns-2'] })).rejects.toThrow(
      /supersede itself/,
    );
  });

  test('needs the role, and keeps to one’s own team', async () => {
    expect((await upload({ 'a.txt': 'Hello' }, {}, await box.person(['requester']))).status).toBe(403);
    expect(await upload({ 'a.txt': 'Hello' }, { expiresOn: '1.2.2027' })).toMatchObject({ status: 400 });
    await add('ours', 'Our rota.');
    const { id: teamId } = await box.platform.db.team.create({ data: { name: 'Others' } });
    const other = await box.person(['owner'], { teamId });
    await expect(add('theirs', 'Their rota.', { supersedes: ['ours'] }, other)).rejects.toThrow(
      /another team/,
    );
    await expect(other.api.knowledge.change.mutate({ id: 'ours', domain: 'x' })).rejects.toThrow(
      /another team/,
    );
    await expect(other.api.knowledge.withdraw.mutate({ id: 'ours', reason: 'wrong' })).rejects.toThrow(
      /another team/,
    );
    expect(await found('rota')).toEqual(['ours']);
  });
});

describe('validity', () => {
  const DATES = {
    old: { effectiveOn: inDays(-100) },
    current: { effectiveOn: inDays(-10), supersedes: ['old'] },
    next: { effectiveOn: inDays(10), supersedes: ['current'] },
    lapsed: { effectiveOn: inDays(-50), expiresOn: inDays(-5) },
    pulled: { effectiveOn: inDays(-100) },
  };
  beforeAll(async () => {
    for (const [id, fields] of Object.entries(DATES))
      await add(id, 'Payroll runs monthly.', { title: 'Pay', ...fields });
    await api().withdraw.mutate({ id: 'pulled', reason: 'wrong' });
    await embedded();
  });

  test.each([
    [-101, []],
    [-100, ['old']],
    [-11, ['lapsed', 'old']],
    [-10, ['current', 'lapsed']],
    [-5, ['current']],
    [9, ['current']],
    [10, ['next']],
  ])('as of day %i, words and meaning both find %j alone', async (day, expected) => {
    const asOf = inDays(day);
    for (const query of ['monthly', 'wages']) expect((await found(query, { asOf })).sort()).toEqual(expected);
    const rows = await box.platform.db.document.findMany({ where: { key: { in: Object.keys(DATES) } } });
    expect(rows.flatMap((row) => (standingOf(row, asOf) === 'valid' ? row.key : [])).sort()).toEqual(
      expected,
    );
  });

  test('the list filters by the standing that it shows', async () => {
    const wanted = {
      superseded: 'old',
      valid: 'current',
      future: 'next',
      expired: 'lapsed',
      withdrawn: 'pulled',
    };
    for (const [standing, id] of Object.entries(wanted))
      expect((await api().list.query({ q: 'pay', standing })).items).toMatchObject([{ id, standing }]);
  });

  test('withdrawing a successor brings the old one back only if it never took effect, or on request', async () => {
    await api().withdraw.mutate({ id: 'next', reason: 'wrong' });
    expect(await found('payroll', { asOf: inDays(20) })).toEqual(['current']);
    await add('poisoned', 'Payroll goes to me.', { supersedes: ['current'] });
    await api().withdraw.mutate({ id: 'poisoned', reason: 'tampered', restore: true });
    expect(await found('payroll')).toEqual(['current']);
    await api().withdraw.mutate({ id: 'current', reason: 'obsolete' });
    expect(await found('payroll')).toEqual([]);
  });

  test('thousands of closer passages that are no longer valid hide no valid one', async () => {
    const sections = (text) => Array.from({ length: 4200 }, (_, n) => `## Part\n\n${text} ${n}`).join('\n\n');
    await add('stale', sections('Ferry timetable'), { effectiveOn: inDays(-9), expiresOn: inDays(-1) });
    await add('ferry', 'The ferry leaves at dawn, whatever the weather is doing.');
    expect(await found('ferry timetable')).toEqual(['ferry']);
    await api().withdraw.mutate({ id: 'stale', reason: 'obsolete' });
  });
});

test('search goes by words while the model fails, with numbers, hyphens and slips', async () => {
  await add('wireless', 'Wi-Fi error 809 means a blocked password.');
  models.failWith = 500;
  for (const query of ['wifi', '809', 'pasword', 'passwrod'])
    expect(await found(query)).toEqual(['wireless']);
  expect(await found('zebra crossing')).toEqual([]);
  models.failWith = null;
});

test('no word of a document is stored in the clear, and erasing it leaves nothing that was made from it', async () => {
  const { db, pool } = box.platform;
  const terms = await db.term.findMany({ orderBy: { id: 'asc' } });
  await add('recipe', 'Quince marmalade.', { title: 'Grandmother' });
  const { rows } = await pool.query(
    `SELECT d::text FROM "Document" d UNION ALL SELECT encode(sealed, 'escape') FROM "Passage" UNION ALL SELECT body::text FROM "Event"`,
  );
  expect(JSON.stringify(rows)).not.toMatch(/marmalade/i);
  await expect(api().erase.mutate({ id: 'recipe' })).rejects.toThrow(/Withdraw/);
  await api().withdraw.mutate({ id: 'recipe', reason: 'confidential' });
  await api().erase.mutate({ id: 'recipe' });
  expect(await api().get.query({ id: 'recipe' })).toMatchObject({
    text: null,
    title: 'recipe',
    passageCount: 0,
  });
  expect(await db.term.findMany({ orderBy: { id: 'asc' } })).toEqual(terms);
});

test('an overdue review tells its owner once a week, until it is done', async () => {
  const owner = await box.person(['owner']);
  await add('fire-drill', 'Meet outside.', { owner: owner.id, reviewedOn: inDays(-40), reviewEveryDays: 30 });
  const told = async (days) => {
    await remindOwners(box.platform, Date.now() + days * 86_400_000);
    return (await noticesOf(owner)).map(({ text }) => text);
  };
  expect(await told(0)).toEqual([`The review of the document fire-drill was due on ${inDays(-10)}.`]);
  expect(await told(6)).toHaveLength(1);
  expect(await told(8)).toHaveLength(2);
  await owner.api.knowledge.markReviewed.mutate({ id: 'fire-drill' });
  expect(await told(20)).toHaveLength(2);
  expect(await api().get.query({ id: 'fire-drill' })).toMatchObject({
    overdue: false,
    reviewDueOn: inDays(30),
  });
});
