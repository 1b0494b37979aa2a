import { spawnSync } from 'node:child_process';
import { generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeEach, describe, expect, test } from 'vitest';
import { manifestText } from '../../domain/evidence/bundle';
import { checkpointText } from '../../domain/evidence/log';
import { sha256 } from '../../evidence/digest';
import { seal } from '../../evidence/log/seal';
import { signText } from '../../evidence/signing-key';
import { addSigningKey } from '../../platform/crypto/keys';
import { packagePath } from '../../platform/package-path';
import { startRun } from '../../runs/start/start';
import { download, linesOf, publicKey, tamper, textOf, verify, zipOf } from '../../testing/evidence';
import { decide, useDesks } from '../../testing/reviews';
import { ENDED, chainOf, useSkills } from '../../testing/runs';
import { useSignalbox } from '../../testing/signalbox';
import { publishCheckpoint } from '../integrity/publish';

const box = useSignalbox({ SIGNALBOX_LOG_LEVEL: 'silent' });
const newDesk = useDesks(box);
const skill = useSkills(box);
let desk, auditor, reader, runIds, files, zip, reading;

async function approvedRefund(at = desk, more = {}) {
  const { id, runId } = await at.refund(more);
  await decide(at.reviewer, id);
  await at.ended(runId);
  return runId;
}

async function read(as = desk.requester) {
  const { id } = await as.api.runs.start.mutate({ request: 'Look it up', plan: chainOf(reading) });
  await box.settled(id, { as, status: ENDED });
  return id;
}

/** Signs a bundle again with the installation's own key, as a dishonest operator could. */
function resigned(
  changed,
  amend = (manifest) => manifest,
  signer = (text) => signText(box.platform.keys, text),
) {
  const manifest = JSON.parse(changed['manifest.json']);
  for (const name of Object.keys(manifest.files))
    manifest.files[name] = { sha256: sha256(changed[name]), bytes: Buffer.byteLength(changed[name]) };
  const events = linesOf(changed['events.jsonl']).map((line) => JSON.parse(line));
  const streams = [...new Set(events.map(({ stream }) => stream))];
  const runs = streams.filter((name) => name.startsWith('run:')).length;
  manifest.counts = { ...manifest.counts, events: events.length, streams: streams.length, runs };
  const text = JSON.stringify(amend(manifest));
  return {
    ...changed,
    'manifest.json': text,
    'manifest.sig': JSON.stringify(signer(manifestText(sha256(text)))),
  };
}

const withEvents = (change) => ({ ...files, 'events.jsonl': textOf(change(linesOf(files['events.jsonl']))) });
const outside = (runId) => (line) => JSON.parse(line).stream !== `run:${runId}`;

// Setting up polls, which only a test may do.
beforeEach(async () => {
  if (desk) return;
  desk = await newDesk();
  reading = await skill(() => 'Found it.');
  auditor = await box.person(['auditor']);
  reader = await box.person(['auditor'], { grants: ['content.read'] });
  runIds = [
    await read(),
    await approvedRefund(),
    await approvedRefund(desk, { text: '<script>x</script> & co' }),
  ];
  ({ files, zip } = await download(auditor, `/evidence/bundle?teamId=${desk.teamId}`));
});

describe('a bundle as exported', () => {
  test('is whole, proves its period, and its CSV parses back to its runs', async () => {
    const { verdict, said, summary } = await verify(box, zip);
    expect([verdict, said]).toEqual(['whole', '']);
    expect(summary).toMatchObject({ runs: 3, openRuns: 0, period: { teamIds: [desk.teamId] } });
    const rows = parse(files['runs.csv'], { bom: true, columns: true });
    expect(rows.map((row) => row.Run)).toEqual(runIds.toReversed());
    expect(rows[0]).toMatchObject({ 'Highest tier': '3', Reviewers: 'reviewer', Status: 'completed' });
    expect(files['report.html']).toContain('Approved by reviewer');
    expect(Object.values(files).join()).not.toMatch(/ORD-|Refunded/);
  });

  test('holds content only when asked and permitted, and the report keeps it as text', async () => {
    const path = `/runs/${runIds[2]}/evidence?content=true`;
    expect((await auditor.rest('GET', path)).status).toBe(403);
    const full = await download(reader, path);
    expect(await verify(box, full.zip)).toMatchObject({
      verdict: 'whole',
      summary: { payloads: full.manifest.counts.payloads },
    });
    expect(full.files['report.html']).toMatch(
      /Amount<\/th><td>40<.*Shown: the request<\/th><td>&#60;script/s,
    );
    expect(full.files['report.html']).not.toContain('<script');

    const changed = (text) => verify(box, resigned({ ...full.files, 'payloads.jsonl': text }));
    const payloads = full.files['payloads.jsonl'];
    expect((await changed(payloads.replace(':40', ':4000'))).said).toMatch(
      /line \d+: Payload .* is not the content/,
    );
    expect(await changed(textOf(linesOf(payloads).slice(1)))).toMatchObject({ verdict: 'missing' });
  });

  test('lists a run that is still open, and keeps it from someone who could review it', async () => {
    const seeded = await newDesk({ queue: { seedRate: 0.1 } });
    const done = await approvedRefund(seeded);
    const { runId } = await seeded.refund();
    const path = `/evidence/bundle?teamId=${seeded.teamId}`;
    const open = await download(auditor, path);
    expect(open.manifest.openRuns).toEqual([runId]);
    expect((await verify(box, open.zip)).verdict).toBe('whole');

    const both = await seeded.person(['reviewer', 'auditor']);
    const partial = await download(both, path);
    expect(partial.manifest).toMatchObject({ period: null, withheldRuns: 1, counts: { runs: 1 } });
    expect(Object.values(partial.files).join()).toContain(done);
    expect(Object.values(partial.files).join()).not.toContain(runId);
    for (const part of ['evidence', 'story', 'trace'])
      expect((await both.rest('GET', `/runs/${runId}/${part}`)).status).toBe(409);
  });

  test('stays whole while others write, across the edges of its pages', async () => {
    const busy = await newDesk();
    const asked = { request: 'x', plan: { steps: [{ id: 'a', capability: 'none', after: [], inputs: {} }] } };
    const start = (count) =>
      Promise.all(Array.from({ length: count }, () => startRun(busy.requester.caller, asked)));
    const before = await start(105);
    const [bundle] = await Promise.all([
      download(auditor, `/evidence/bundle?teamId=${busy.teamId}`),
      start(20),
    ]);
    expect((await verify(box, bundle.zip)).said).toBe('');
    const listed = parse(bundle.files['runs.csv'], { bom: true, columns: true }).map((row) => row.Run);
    expect(listed).toHaveLength(bundle.manifest.counts.runs);
    expect(listed).toEqual(expect.arrayContaining(before.map(({ id }) => id)));
  });

  test('can carry administrative events, and reports its progress', async () => {
    const exportId = randomUUID();
    const bundle = await download(
      auditor,
      `/evidence/bundle?teamId=${desk.teamId}&administration=true&exportId=${exportId}`,
    );
    expect((await verify(box, bundle.zip)).said).toBe('');
    expect(bundle.files['events.jsonl']).toMatch(/"type":"configuration.saved"/);
    expect(await auditor.api.evidence.progress.query({ id: exportId })).toMatchObject({ runs: 3 });
  });

  test('is refused for an empty result, an unknown filter, or another role', async () => {
    expect((await auditor.rest('GET', '/evidence/bundle?to=2001-01-01T00:00:00Z')).status).toBe(404);
    expect((await auditor.rest('GET', '/evidence/bundle?staus=failed')).body.message).toContain('staus');
    expect((await desk.lead.rest('GET', '/evidence/bundle')).status).toBe(403);
    expect((await desk.lead.rest('GET', `/runs/${runIds[0]}/evidence`)).status).toBe(403);
  });
});

describe('a bundle that was changed', () => {
  const forged = (lines) => {
    const last = lines.findLast((line) => !outside(runIds[0])(line));
    const event = JSON.parse(last);
    return lines.toSpliced(
      lines.indexOf(last) + 1,
      0,
      JSON.stringify({ ...event, seq: event.seq + 1, prev: sha256(last) }),
    );
  };
  const CHANGES = [
    [
      'an edited event',
      (lines) => lines.with(2, lines[2].replace('"tier":3', '"tier":1')),
      'altered',
      /line 3: Event 3 of run:/,
    ],
    [
      'an edited last event',
      (lines) => lines.with(-1, lines.at(-1).replace('completed', 'refused')),
      'altered',
      /not what the log sealed/,
    ],
    [
      'reordered events',
      (lines) => lines.with(1, lines[2]).with(2, lines[1]),
      'altered',
      /line 3: Event 2 of .* out of order/,
    ],
    [
      'a repeated event',
      (lines) => lines.toSpliced(2, 0, lines[1]),
      'altered',
      /line 3: Event 2 of .* twice/,
    ],
    ['an inserted event that chains', forged, 'altered', /Event 6 is not in the log/],
    ['a dropped event', (lines) => lines.toSpliced(1, 1), 'missing', /line 2: Event 2 is missing from run:/],
    ['a cut tail', (lines) => lines.slice(0, -2), 'missing', /Events 4 to 5 are in the log but not/],
    ['a deleted run', (lines) => lines.filter(outside(runIds[0])), 'missing', /The log holds this run/],
    [
      'a deleted approval',
      (lines) => lines.filter((line) => !JSON.parse(line).stream.startsWith('review:')),
      'missing',
      /The decision that this follows from/,
    ],
    ['no events', () => [], 'missing', /The bundle is empty/],
  ];

  test.each(CHANGES)(
    '%s is caught and named, even under a fresh signature',
    async (_, change, verdict, place) => {
      for (const changed of [withEvents(change), resigned(withEvents(change))])
        expect(await verify(box, changed)).toMatchObject({ verdict, said: expect.stringMatching(place) });
    },
  );

  test.each(['runs.csv', 'report.html', 'manifest.json', 'proofs.jsonl'])(
    'an altered or absent %s is caught',
    async (name) => {
      const said = expect.stringContaining(name);
      expect(await verify(box, { ...files, [name]: files[name].replace(/20\d\d-/, '2001-') })).toMatchObject({
        verdict: 'altered',
        said,
      });
      const { [name]: _, ...rest } = files;
      expect((await verify(box, rest)).findings).toContainEqual(
        expect.objectContaining({ fault: 'missing', place: name }),
      );
    },
  );

  test('a run cannot be hidden behind the hash of its leaf', async () => {
    const proofs = linesOf(files['proofs.jsonl']).map((line) =>
      line.includes(runIds[0]) ? JSON.stringify({ level: 0, hash: sha256(Buffer.of(0), line) }) : line,
    );
    const hidden = {
      ...withEvents((lines) => lines.filter(outside(runIds[0]))),
      'proofs.jsonl': textOf(proofs),
    };
    expect((await verify(box, resigned(hidden))).said).toBe(
      'proofs.jsonl: Part of the period’s log is not shown, so a run could have been left out.',
    );
  });

  test('a period that begins partway through the log is proved, and cannot be passed off as a longer one', async () => {
    const { time } = await seal(box.platform);
    await expect.poll(() => new Date().toISOString() > time).toBe(true);
    const from = new Date().toISOString();
    await read(box.admin);
    const recent = await download(auditor, `/evidence/bundle?from=${from}`);
    expect(JSON.parse(linesOf(recent.files['proofs.jsonl'])[0])).toHaveProperty('level');
    expect(await verify(box, recent.zip)).toMatchObject({
      verdict: 'whole',
      summary: { runs: 1, period: { from } },
    });
    const longer = resigned(recent.files, (manifest) => ({
      ...manifest,
      period: { ...manifest.period, from: null },
    }));
    expect((await verify(box, longer)).said).toContain('a run could have been left out');
  });

  test('a swapped key is not trusted, and a borrowed key id does not help', async () => {
    const other = generateKeyPairSync('ed25519');
    const key = other.publicKey.export({ type: 'spki', format: 'pem' });
    expect((await verify(box, zip, { key })).verdict).toBe('untrusted');

    const signedAs = (keyId) => {
      const signer = (text) => ({
        keyId,
        signature: sign(null, Buffer.from(text), other.privateKey).toString('base64'),
      });
      const amend = (manifest) => ({
        ...manifest,
        checkpoint: { ...manifest.checkpoint, ...signer(checkpointText(manifest.checkpoint)) },
      });
      return { ...resigned(files, amend, signer), 'key.pem': key };
    };
    expect(
      (await verify(box, signedAs(sha256(other.publicKey.export({ type: 'spki', format: 'der' }))))).verdict,
    ).toBe('untrusted');
    expect((await verify(box, signedAs(JSON.parse(files['manifest.sig']).keyId))).verdict).toBe('altered');
  });
});

describe('an earlier checkpoint', () => {
  test('is proved from `since`, or unasked when it came with the same person’s earlier export', async () => {
    const first = (await download(reader, `/runs/${runIds[0]}/evidence`)).manifest.checkpoint;
    await read(box.admin);
    const kept = (await auditor.rest('GET', '/evidence/checkpoint')).body;
    await read(box.admin);
    const later = await download(reader, `/runs/${runIds[0]}/evidence?since=${kept.size}`);
    for (const earlier of [first, kept]) expect((await verify(box, later.zip, { earlier })).said).toBe('');

    const fork = { ...kept, root: sha256('another history') };
    const earlier = { ...fork, ...signText(box.platform.keys, checkpointText(fork)) };
    expect((await verify(box, later.zip, { earlier })).said).toMatch(/have been rewritten/);
    expect((await verify(box, zip, { earlier: kept })).said).toMatch(/newer than the bundle/);
  });

  test('still holds after the key is rotated', async () => {
    const [oldKey, earlier] = [await publicKey(box), await seal(box.platform)];
    await addSigningKey(box.platform.config.keyFile);
    await publishCheckpoint(box.platform);
    const rotated = await download(auditor, `/runs/${runIds[0]}/evidence?since=${earlier.size}`);
    expect(rotated.manifest.checkpoint.keyId).not.toBe(earlier.keyId);
    expect((await verify(box, rotated.zip, { earlier })).verdict).toBe('whole');
    expect((await verify(box, zip)).verdict).toBe('whole');
    expect((await verify(box, rotated.zip, { key: oldKey })).verdict).toBe('untrusted');
    expect(await box.platform.db.event.count({ where: { type: 'log.key_rotated' } })).toBe(1);
  });
});

test('the command and the lone file agree, on a zip and on a folder', async () => {
  const folder = join(box.platform.config.dataDir, 'verify');
  mkdirSync(join(folder, 'unpacked'), { recursive: true });
  const save = (name, content) => writeFileSync(join(folder, name), content);
  save('verify.mjs', (await auditor.rest('GET', '/evidence/verifier')).body);
  // As Windows PowerShell saves it.
  save('key.pem', Buffer.from(`\ufeff${(await publicKey(box)).replaceAll('\n', '\r\n')}`, 'utf16le'));
  save('whole.zip', zip);
  save('cut.zip', zip.subarray(0, 500));
  save(
    'rezipped.zip',
    zipOf(
      Object.fromEntries(
        Object.entries(withEvents((lines) => lines.slice(1))).map(([name, text]) => [`run/${name}`, text]),
      ),
    ),
  );
  for (const [name, text] of Object.entries(files)) save(join('unpacked', name), text);
  const run = (program, path) =>
    spawnSync(process.execPath, [...program, path, '--key', 'key.pem'], { cwd: folder, encoding: 'utf8' });
  const [command, lone] = [[packagePath('bin', 'signalbox.js'), 'verify'], ['verify.mjs']];

  expect(run(command, 'whole.zip')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Whole.*\n {2}3 runs/),
  });
  expect(run(lone, 'unpacked')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Whole.*\n {2}3 runs/),
  });
  expect(run(lone, 'rezipped.zip')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('line 1: Event 1 is missing'),
  });
  expect(run(command, 'cut.zip')).toMatchObject({ status: 2, stderr: expect.stringContaining('cut short') });
});

describe('a database that was changed', () => {
  const CHANGES = [
    [
      'an edited event',
      (id) => [
        `UPDATE "Event" SET body = replace(body::text, 'succeeded', 'failed')::json WHERE "runId" = '${id}'`,
      ],
      'altered',
    ],
    ['a cut tail', (id) => [`DELETE FROM "Event" WHERE "runId" = '${id}' AND seq > 3`], 'missing'],
    [
      'a deleted run',
      (id) => [`DELETE FROM "Event" WHERE "runId" = '${id}'`, `DELETE FROM "Run" WHERE id = '${id}'`],
      'missing',
    ],
  ];

  test.each(CHANGES)(
    '%s shows in the next export, and raises an alert',
    async (_, statementsFor, verdict) => {
      const { id: teamId } = await box.platform.db.team.create({ data: { name: randomUUID() } });
      const asker = await box.person(['requester'], { teamId });
      const [id] = [await read(asker), await read(asker)];
      await seal(box.platform);
      expect(JSON.stringify((await auditor.api.evidence.checkNow.mutate()).alerts)).not.toContain(id);

      await tamper(box, ...statementsFor(id));
      const bundle = await download(auditor, `/evidence/bundle?teamId=${teamId}`);
      expect(await verify(box, bundle.zip)).toMatchObject({ verdict, said: expect.stringContaining(id) });
      expect(JSON.stringify((await auditor.api.evidence.checkNow.mutate()).alerts)).toContain(id);
    },
  );
});
