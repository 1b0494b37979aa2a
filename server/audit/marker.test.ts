import { inspect } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { download, tablesHolding } from '../testing/evidence';
import { decide, noticesOf, useDesks } from '../testing/reviews';
import { useSignalbox } from '../testing/signalbox';

const MARKER = 'quokkamarker';
const box = useSignalbox();
const newDesk = useDesks(box);

test('a marker in a request is in no event, log line, metric, notice or default export, and is gone after erasure', async () => {
  const logged = [];
  for (const level of ['debug', 'info', 'warn', 'error'])
    vi.spyOn(box.platform.log, level).mockImplementation(
      (...line) => void logged.push(inspect(line, { depth: 9 })),
    );
  onTestFinished(() => vi.restoreAllMocks());

  let failures = 1;
  const lookup = ({ text }) => {
    if (failures-- > 0) throw new Error(`Cannot look up ${text}`);
    return { text, report: { sources: [{ id: 'kb-1', title: MARKER }] } };
  };
  const desk = await newDesk({ lookup });
  const auditor = await box.person(['auditor'], { grants: ['content.read'] });
  const { id, runId, run } = await desk.refund({ text: `Refund ${MARKER}`, orderId: MARKER });
  await desk.reviewer.api.reviews.comment.mutate({ id, text: MARKER });
  await decide(desk.reviewer, id, { action: 'approve', note: MARKER });
  await desk.ended(runId);
  await desk.requester.api.runs.markWrong.mutate({ id: runId, note: MARKER });
  await box.admin.api.evidence.erase.mutate({ subject: MARKER, dryRun: true });

  const paths = [
    '/evidence/runs',
    '/evidence/reports/tier-3/csv',
    '/evidence/activity',
    `/runs/${runId}/trace`,
  ];
  await fetch(`${box.url}/api/v1/${MARKER}`, auditor);
  const metrics = await (await fetch(`${box.url}/metrics`, box.admin)).text();
  expect(metrics).toContain('signalbox_calls_total{');
  const outside = [
    logged,
    metrics,
    await Promise.all([desk.requester, desk.reviewer, desk.lead].map(noticesOf)),
    (await download(auditor, `/runs/${runId}/evidence`)).files,
    (await download(auditor, '/evidence/bundle?administration=true')).files,
    await Promise.all(
      paths.map((path) => fetch(`${box.url}/api/v1${path}`, auditor).then((reply) => reply.text())),
    ),
    await box.admin.api.evidence.run.query({ id: runId }),
  ];
  expect(JSON.stringify(outside)).not.toContain(MARKER);
  expect(await tablesHolding(box, MARKER)).toEqual(['decrypted Payload']);
  expect((await auditor.api.evidence.run.query({ id: runId })).request).toContain(MARKER);

  await box.admin.api.evidence.erase.mutate({ caseId: run.caseId });
  expect(await tablesHolding(box, MARKER)).toEqual([]);
});
