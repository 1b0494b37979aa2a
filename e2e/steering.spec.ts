import { readFile } from 'node:fs/promises';
import { barrier, registerTestAgent } from '../server/testing/agents';
import { expect, expectAccessible, test } from './harness/fixtures';
import { answerOf, ask, fromDemo, logOf, nodeOf } from './harness/steps';

const agents = [];
test.afterAll(() => Promise.all(agents.map((agent) => agent.stop())));

async function register(demo, options) {
  const agent = await registerTestAgent(demo.rest, options);
  agents.push(agent);
  return agent;
}

/** Sets one of the demo's switches on its page. */
async function setCondition(page, agent, name) {
  const choice = page.getByRole('radiogroup', { name: agent }).getByRole('radio', { name });
  await choice.click();
  await expect(choice).toBeChecked();
}

test('a run shows its progress live, can be paused, and what failed can be rerun', async ({
  signIn,
  demo,
}) => {
  const gate = barrier();
  const survey = await register(demo, {
    name: 'Surveyor',
    streaming: true,
    skills: [{ id: 'survey', name: 'Survey' }],
    handler: () => ({
      async working(progress) {
        progress('Measured 2 of 3 fields');
        await gate.wait();
        return 'Three fields.';
      },
    }),
  });
  const draw = await register(demo, {
    name: 'Mapper',
    skills: [{ id: 'draw', name: 'Draw' }],
    handler: () => Promise.reject(new Error('Out of ink')),
  });
  const page = await signIn('requester', '/runs?view=tail');
  const steps = [
    { id: 'survey', capability: 'survey' },
    { id: 'draw', capability: 'draw', after: ['survey'], maxAttempts: 1 },
  ];
  await page.request.post('/api/v1/runs', { data: { request: 'Map the farm', plan: { steps } } });
  await page.getByRole('link', { name: 'Sent “Survey”' }).click();
  await expect(nodeOf(page, 'Survey')).toContainText('Measured 2 of 3 fields');

  await page.getByRole('button', { name: 'Pause' }).click();
  await expect(page.getByText('This run is paused')).toBeVisible();
  gate.release();
  await expect(nodeOf(page, 'Survey')).toHaveAccessibleName(/Completed/);
  expect(draw.calls).toEqual([]);
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(nodeOf(page, 'Draw')).toHaveAccessibleName(/Failed/);

  draw.handler = () => 'A map of three fields.';
  await page.getByRole('button', { name: 'Rerun what failed' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Rerun' }).click();
  await expect(answerOf(page)).toHaveText('A map of three fields.');
  expect(survey.calls).toHaveLength(1);
});

test('an attached file reaches the agent, and the agent’s file can be saved', async ({ signIn, demo }) => {
  await register(demo, {
    name: 'Laminator',
    skills: [{ id: 'laminate', name: 'Laminate a poster', description: 'Laminates a poster.' }],
    handler: ({ files }) => ({ files }),
  });
  const page = await signIn('requester');
  const picker = page.locator('input[type=file]');
  await picker.setInputFiles({ name: 'huge.png', mimeType: 'image/png', buffer: Buffer.alloc(700_001) });
  await expect(page.getByText('700 kB together')).toBeVisible();
  const buffer = Buffer.from([0, 255, 10, 128]);
  await picker.setInputFiles({ name: 'pöster.png', mimeType: 'image/png', buffer });
  await expect(page.getByRole('list', { name: 'Attached files' })).toHaveText('pöster.png');
  await ask(page, 'Laminate this poster');
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'pöster.png' }).click(),
  ]);
  expect(await readFile(await file.path())).toEqual(buffer);
});

test('when one shipment instance is throttled, traffic moves to the others', async ({ signIn, demo }) => {
  const page = await signIn('operator', '/example?tab=agents');
  const calls = async () =>
    (await fromDemo(page, 'agents'))
      .filter(({ key }) => key.startsWith('shipment'))
      .map((instance) => instance.calls);
  await setCondition(page, 'Shipment status 2', 'Throttled');
  const before = await calls();
  let attempts = 0;
  for (let run = 0; run < 24; run++) {
    const { id } = (await demo.rest('POST', '/runs', { request: 'Track TRK-700003' })).body;
    const { reason, steps } = (await demo.rest('GET', `/runs/${id}?waitSeconds=30`)).body;
    expect(reason).toBe('answered');
    attempts += steps[0].attempts;
  }
  const [first, , third] = (await calls()).map((count, index) => count - before[index]);
  expect(first + third).toBe(24);
  // Taking turns would have sent it a third of the first attempts.
  expect(attempts - 24).toBeLessThan(6);
  await setCondition(page, 'Shipment status 2', 'Healthy');
});

// Last, because the breaker of the slowed agent takes a while to trust it again.
test('when diagnostics times out, the run goes on without it and says what is missing', async ({
  signIn,
}) => {
  const controls = await signIn('operator', '/example?tab=agents');
  await setCondition(controls, 'System diagnostics', 'Slow');
  const page = await signIn('requester');
  await ask(page, 'My VPN is down and I have a customer call in 20 minutes');
  await page.getByRole('link', { name: 'Graph and log' }).click();
  await expect(nodeOf(page, 'Diagnose')).toHaveAccessibleName(/Running/);
  await expect(nodeOf(page, 'Diagnose')).toHaveAccessibleName(/Failed/, { timeout: 60_000 });
  await setCondition(controls, 'System diagnostics', 'Healthy');

  await expect(answerOf(page)).toContainText('Quit the VPN client');
  await expect(page.getByRole('region', { name: 'Outcome' })).toContainText(
    /partial.*Diagnose a system.*in time/,
  );
  await expect(nodeOf(page, 'Write')).toHaveAccessibleName(/Completed/);
  await expect(logOf(page)).toContainText('goes on without “Diagnose a system”');
  await expect(logOf(page).getByText('Sent “Classify')).toHaveCount(1);
  await nodeOf(page, 'Diagnose').click();
  await expect(page.getByRole('region', { name: 'Attempts and waits' })).toContainText(
    'did not answer in time',
  );
  await expectAccessible(page);
});
