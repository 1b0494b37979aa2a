import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { startRun } from '../runs/start/start';
import { useSignalbox } from '../testing/signalbox';

const box = useSignalbox();

test('the population holds each run that matches once, across pages, and none of their words', async () => {
  const asker = await box.person(['requester'], { name: '=Zoë; "the" rep' });
  const auditor = await box.person(['auditor'], { grants: ['content.read'] });
  const asked = {
    request: 'a private matter',
    plan: { steps: [{ id: 'a', capability: 'none', after: [], inputs: {} }] },
  };
  const runs = await Promise.all(Array.from({ length: 205 }, () => startRun(asker.caller, asked)));
  await startRun(box.admin.caller, asked);

  const { body } = await auditor.rest('GET', `/evidence/runs?principalId=${asker.id}`);
  const rows = parse(body, { bom: true, columns: true });
  expect(rows.map((row) => row.Run).sort()).toEqual(runs.map(({ id }) => id).sort());
  expect(rows[0].Requester).toBe(`'=Zoë; "the" rep`);
  expect(String(body)).not.toContain('private matter');
});

test('it is refused to other roles, and for a filter that it does not know', async () => {
  expect((await (await box.person(['operator'])).rest('GET', '/evidence/runs')).status).toBe(403);
  expect((await box.admin.rest('GET', '/evidence/runs?staus=failed')).body.message).toContain('staus');
});
