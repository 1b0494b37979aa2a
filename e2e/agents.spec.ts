import { generateKeyPairSync } from 'node:crypto';
import { startAgent } from '../server/testing/agents';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';

const agents = [];
test.afterAll(() => Promise.all(agents.map((agent) => agent.stop())));

async function launch(options) {
  const agent = await startAgent(options);
  agents.push(agent);
  return agent;
}

async function expectSound(page) {
  await expectAccessible(page);
  await expectFitsPhone(page);
}

test('an owner registers a plain agent by its address, tries it, and decides on its changed card', async ({
  signIn,
}) => {
  const claims = { riskTier: 1, idempotent: true };
  const agent = await launch({
    ...{ name: 'Tide tables', description: 'Knows the <b>tides</b>.', protocol: '0.3' },
    skills: [{ id: 'tides', name: 'Tide times', description: 'Handles various things.', claims }],
    handler: ({ text }) => `High water at 14:05 for: ${text}`,
  });
  const page = await signIn('owner', '/catalog/new');
  for (const question of await page.getByRole('radiogroup', { name: /\?$/ }).all())
    await question.getByRole('radio', { name: 'No' }).click();
  await expect(page.getByText('Make it a tool')).toBeVisible();

  await page.getByLabel('Card or agent address').fill(`${agent.origin}/missing.json`);
  await page.getByRole('button', { name: 'Read the card' }).click();
  await expect(page.getByText('No agent card was found')).toBeVisible();
  await expectSound(page);
  await page.getByLabel('Card or agent address').fill(agent.origin);
  await page.getByLabel('Credential').selectOption('Bearer token');
  await page.getByLabel('Token').fill('tide-secret');
  await page.getByRole('button', { name: 'Read the card' }).click();

  const skill = page.getByRole('region', { name: 'Tide times' });
  await expect(skill).toContainText('The description is vague');
  await expect(skill).toContainText('Left empty, $0.01 is reserved');
  await expect(skill.getByLabel('Risk tier')).toHaveValue('');
  await expectSound(page);
  await skill.getByRole('button', { name: 'Accept the claim' }).click();
  await skill.getByLabel('Price a call').fill('0');
  await skill.getByLabel('Time-out').fill('20');
  await page.getByRole('button', { name: 'Register agent' }).click();

  await expect(page.getByRole('heading', { level: 1, name: 'Tide tables' })).toBeVisible();
  await expect(page.getByText('Knows the <b>tides</b>.')).toBeVisible();
  await expect(skill).toContainText(/Tier 1.*Free.*Safe to retry, with a time-out of 20 s/);
  await page.getByLabel('Request', { exact: true }).fill('Dover');
  await page.getByRole('button', { name: 'Try it' }).click();
  await expect(page.getByText('High water at 14:05 for: Dover')).toBeVisible();
  expect(agent.calls[0].headers.authorization).toBe('Bearer tide-secret');
  await expectSound(page);

  agent.card.skills[0].description = 'Gives the times of high and low water at a port.';
  await page.getByRole('tab', { name: 'Versions' }).click();
  await page.getByRole('button', { name: 'Read the card again' }).click();
  await page.getByRole('button', { name: 'See 1 difference' }).click();
  await expect(page.getByRole('list', { name: 'Differences' })).toContainText(
    /Handles various things.*high and low water/,
  );
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Accept' }).click();
  await expect(page.getByRole('table', { name: 'Changes' })).toContainText('Accepted a changed card');

  await page.getByRole('button', { name: 'Retire 1.0.0' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Retire' }).click();
  await page.getByRole('tab', { name: 'Skills' }).click();
  await expect(page.getByText('This agent is retired')).toBeVisible();
});

test('an uploaded card with a contract is tried through a form, and its breaker is followed live', async ({
  signIn,
  demo,
}) => {
  const input = { type: 'object', required: ['berth'], properties: { berth: { type: 'integer' } } };
  const skills = [
    {
      id: 'berth.depth',
      name: 'Berth depth',
      description: 'Gives the depth of water at a harbour berth.',
      input,
    },
  ];
  const agent = await launch({
    name: 'Harbour',
    skills,
    handler: ({ data }) => `Berth ${data.berth} is 9 m deep.`,
  });
  const page = await signIn('owner', '/catalog/new');
  await page.getByRole('radio', { name: 'Paste or upload' }).click();
  const buffer = Buffer.from(`\uFEFF${JSON.stringify(agent.card, null, 2).replaceAll('\n', '\r\n')}`);
  await page
    .getByLabel('Or choose a file')
    .setInputFiles({ name: 'card.json', mimeType: 'application/json', buffer });
  await expect(page.getByLabel('Card, as JSON')).toHaveValue(/Harbour/);
  await page.getByRole('button', { name: 'Read the card' }).click();
  await page.getByLabel('Risk tier').selectOption('1');
  await page.getByRole('button', { name: 'Register agent' }).click();

  await page.getByRole('button', { name: 'Edit Berth depth' }).click();
  await page.getByRole('dialog').getByLabel('Price a call').fill('0.002');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('region', { name: 'Berth depth' })).toContainText('$0.002');
  await page.getByLabel('Berth', { exact: true }).fill('4');
  await page.getByRole('button', { name: 'Try it' }).click();
  await expect(page.getByText('Berth 4 is 9 m deep.')).toBeVisible();

  await page.getByRole('tab', { name: 'Health' }).click();
  agent.handler = () => Promise.reject(new Error('The gauge is broken'));
  const run = {
    request: 'Depth',
    input: { berth: 1 },
    plan: { steps: [{ id: 'depth', capability: 'berth.depth' }] },
  };
  for (let count = 0; count < 5; count++) await demo.rest('POST', '/runs', run);
  await expect(page.getByRole('table', { name: 'Breaker history' })).toContainText(
    /Cut off.*5 of the last 6/,
  );
  await expect(page.getByText('The agent reported an error.')).toBeVisible();
  await expectSound(page);
  await page.getByRole('button', { name: 'Start a trial now' }).click();
  await expect(page.getByRole('table', { name: 'Instances' })).toContainText('On trial');

  await page.getByRole('tab', { name: 'Access' }).click();
  await expect(page.getByRole('button', { name: 'Edit identity tokens' })).toBeDisabled();
  await page.getByRole('button', { name: 'Edit access' }).click();
  await page.getByRole('dialog').getByLabel('Owner', { exact: true }).and(page.getByRole('checkbox')).check();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  const outsider = await signIn('requester', new URL(page.url()).pathname);
  await expect(outsider.getByText('There is no such agent.')).toBeVisible();
});

test('an owner pins a key and makes one with which an agent registers itself', async ({ signIn, demo }) => {
  const page = await signIn('owner', '/settings/registration');
  await page.getByRole('button', { name: 'Pin a key' }).click();
  await page.getByLabel('Key id').fill('release-2027');
  await page
    .getByLabel('Public key', { exact: true })
    .fill(generateKeyPairSync('ed25519').publicKey.export({ type: 'spki', format: 'pem' }));
  await page.getByRole('button', { name: 'Pin key' }).click();
  await expect(page.getByRole('table', { name: 'Pinned keys' })).toContainText('release-2027');
  await expectSound(page);

  await page.getByRole('button', { name: 'New registration key' }).click();
  await page.getByLabel('Name').fill('Buoys');
  await page.getByRole('button', { name: 'Create key' }).click();
  const [secret] = /sbx_[\w-]+/.exec(await page.getByText('Bearer sbx_').innerText());
  const { cardUrl } = await launch({
    name: 'Buoy',
    skills: [{ id: 'swell', description: 'Reports ocean swell.' }],
  });
  const { body } = await demo.rest(
    'POST',
    '/agents/announce',
    { cardUrl },
    { authorization: `Bearer ${secret}` },
  );
  await page.goto(`/catalog/${body.id}`);
  await expect(page.getByText('Nobody has set its tier')).toBeVisible();
});
