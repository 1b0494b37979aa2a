import { once } from 'node:events';
import { createServer } from 'node:http';
import OpenAI from 'openai';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';

test('an admin connects a model, prices it, caps a budget and sees what was spent', async ({
  signIn,
  demo,
}) => {
  const reply = {
    choices: [{ message: { role: 'assistant', content: 'OK' }, finish_reason: 'stop' }],
    usage: { prompt_tokens: 20, completion_tokens: 100 },
  };
  const upstream = createServer((request, response) =>
    response.end(JSON.stringify(request.method === 'GET' ? { data: [{ id: 'house-model' }] } : reply)),
  );
  await once(upstream.listen(0, '127.0.0.1').unref(), 'listening');

  const page = await signIn('admin', '/settings/models');
  const dialog = page.getByRole('dialog');
  await page.getByLabel('Provider key').fill('sk-ant-not-a-real-key');
  await expect(page.getByText('The key will be sent to api.anthropic.com.')).toBeVisible();
  await page.getByLabel('Provider', { exact: true }).selectOption('Other OpenAI-compatible server');
  await page.getByLabel('Address').fill(`http://127.0.0.1:${upstream.address().port}/v1`);
  await page.getByRole('button', { name: 'Test and connect' }).click();
  await expect(page.getByRole('table', { name: 'Prices' })).toContainText('Assumed');

  await page.getByRole('button', { name: 'Set the price of house-model' }).click();
  await dialog.getByLabel('Input', { exact: true }).fill('0');
  await dialog.getByLabel('Output').fill('1000');
  await dialog.getByRole('button', { name: 'Save price' }).click();
  await page.getByRole('button', { name: 'Edit reasoning' }).click();
  await dialog.getByLabel('Most output tokens').fill('100');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Save new version' }).click();
  await page.getByRole('button', { name: 'Try reasoning' }).click();
  await expect(page.getByText(/^house-model answered in/)).toBeVisible();

  await expect(page.getByText('The route “fast-classification”')).toBeVisible();
  await page.getByRole('button', { name: 'Edit planning' }).click();
  await dialog.getByLabel('Let a model plan').uncheck();
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Save new version' }).click();
  await expect(page.getByText('The built-in planner: models are switched off')).toHaveCount(3);

  const [agent] = (await demo.rest('GET', '/agents')).body.items;
  await page.goto(`/catalog/${agent.id}?tab=access`);
  await page.getByRole('button', { name: 'New model key' }).click();
  await expect(dialog.getByRole('option', { name: 'General' })).toBeAttached();
  await dialog.getByRole('button', { name: 'Create key' }).click();
  const client = new OpenAI({
    baseURL: `${demo.url}/v1`,
    apiKey: await dialog.getByText(/^sbm_/).innerText(),
  });
  const ask = () =>
    client.chat.completions.create({ model: 'reasoning', messages: [{ role: 'user', content: 'Hi' }] });

  await page.goto('/settings/budgets');
  await page.getByRole('button', { name: 'New budget' }).click();
  await dialog.getByLabel('Applies to').selectOption('Agent');
  await dialog.getByLabel('Agent', { exact: true }).selectOption(agent.id);
  await dialog.getByLabel('Dollars').fill('1');
  await dialog.getByRole('button', { name: 'Save budget' }).click();
  await expect(page.getByRole('row', { name: agent.name })).toContainText('of $1.00');
  const refusal = async () => ask().then(refusal, (error) => error.message);
  expect(await refusal()).toContain(`monthly budget of the agent “${agent.name}”`);

  await page.goto('/costs?by=model');
  await expect(page.getByRole('table', { name: 'Spend by model' })).toContainText('house-model');
  await expect(page.getByRole('table', { name: 'Background spend' })).toContainText(agent.name);
  await expect(page.getByRole('table', { name: 'Budgets' })).toContainText(/Spent|Has refused calls/);
  await expectAccessible(page);
  await expectFitsPhone(page);

  // Other tests share this demo.
  for (const { id } of (await demo.rest('GET', '/budgets')).body.items)
    await demo.rest('DELETE', `/budgets/${id}`);
  for (const key of ['reasoning', 'fast-classification']) await demo.rest('DELETE', `/models/routes/${key}`);
  for (const { id } of (await demo.rest('GET', '/models')).body.upstreams)
    await demo.rest('DELETE', `/models/upstreams/${id}`);
  const { text } = (await demo.rest('GET', '/models/planner')).body;
  await demo.rest('PUT', '/models/planner', { enabled: true, text });
  upstream.close();
});
