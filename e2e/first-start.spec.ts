import { startAgent } from '../server/testing/agents';
import { expect, expectAccessible, test } from './harness/fixtures';
import { answerOf, ask, goTo, registerAgent, setUpAdmin } from './harness/steps';

/** Agents that know nothing of Signalbox: plain text, no extension, on both protocol versions. */
const STRANGERS = [
  {
    name: 'Forecaster',
    protocol: '0.3',
    skills: [
      { id: 'forecast', name: 'Weather forecast', description: 'Gives the weather forecast for a city.' },
    ],
    handler: () => 'Sleet in Oslo until Friday. Bring boots.',
  },
  {
    name: 'Summariser',
    protocol: '1.0',
    skills: [{ id: 'summarise', name: 'Summarise', description: 'Summarises a text in one line.' }],
    handler: ({ text }) => (text.includes('Bring boots') ? 'Sleet all week.' : 'I was given no forecast.'),
  },
  {
    name: 'Translator',
    protocol: '1.0',
    skills: [{ id: 'translate', name: 'Translate', description: 'Translates a text into French.' }],
    handler: ({ text }) =>
      text.includes('Sleet all week') ? 'Grésil toute la semaine.' : 'I was given no summary.',
  },
];

const agents = [];
test.afterAll(() => Promise.all(agents.map((agent) => agent.stop())));

test('a lone admin follows the set-up link, registers three agents by URL and gets an answer', async ({
  page,
  serve,
}) => {
  test.slow();
  await page.goto(serve.url);
  await expect(page.getByText('There is no admin yet')).toBeVisible();
  await expectAccessible(page);
  await page.goto((await serve.printed(/http\S+\/setup\S+/))[0]);
  await expectAccessible(page);
  await setUpAdmin(page, serve);
  const guide = page.getByRole('region', { name: 'First steps' });
  await expect(guide).toContainText('0 of 4 done');
  await expectAccessible(page);
  await expect(page.getByText('Example data')).toBeHidden();
  expect((await page.request.get(`${serve.url}/api/demo/accounts`)).status()).toBe(404);

  for (const stranger of STRANGERS) {
    const agent = await startAgent(stranger);
    agents.push(agent);
    await registerAgent(page, agent.cardUrl);
  }
  await goTo(page, 'Ask');
  await ask(page, 'Get the weather forecast for Oslo, then summarise it, then translate it into French');
  await expect(answerOf(page)).toHaveText('Grésil toute la semaine.');
  expect(agents.map(({ calls }) => calls.length)).toEqual([1, 1, 1]);

  // Nobody approves their own request, and there is nobody else.
  const courier = await startAgent({
    name: 'Courier',
    skills: [{ id: 'send', name: 'Send a parcel', description: 'Sends a parcel by courier.' }],
  });
  agents.push(courier);
  await serve.rest('POST', '/agents', { cardUrl: courier.cardUrl });
  await ask(page, 'Send a parcel by courier');
  await expect(page.getByText('Nobody can review this')).toBeVisible();
  expect(courier.calls).toEqual([]);

  await goTo(page, 'Ask');
  await expect(guide).toContainText('2 of 4 done');
  await expect(guide.getByRole('link', { name: /^Open/ })).toHaveText(['Open People', 'Open Use cases']);
  await serve.rest('PUT', '/use-cases/parcels', { name: 'Parcels' });
  await expect(guide).toContainText('3 of 4 done');
  await guide.getByRole('button', { name: 'Hide' }).click();
  await expect(guide).toBeHidden();

  // The report opens on last month, which nothing asked today can fill.
  await goTo(page, 'Adoption');
  await page.getByRole('link', { name: 'Monthly report' }).click();
  await expect(page.getByText('Choose a later period')).toBeVisible();
});
