// One run through agents in LangGraph, CrewAI, Agno and TypeScript, all on loopback.
// Usage: npm run frameworks [-- FOLDER]   (for the Python environments; by default .cache/frameworks)
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { createClient } from 'signalbox/client';
import { startMockModel } from './mock-model.js';
import { environmentOf, freePort, printLogs, startServer, stopServers } from './processes.js';

const here = import.meta.dirname;
const environments = resolve(process.argv[2] ?? '.cache/frameworks');
const bins = Object.fromEntries(
  ['langgraph', 'crewai', 'agno'].map((name) => [name, environmentOf(name, environments)]),
);
const scratch = mkdtempSync(join(tmpdir(), 'signalbox-frameworks-'));
const key = randomBytes(24).toString('hex');
const port = await freePort();
const url = `http://127.0.0.1:${port}`;
const signalbox = createClient({ url, key });
const TERMS = { riskTier: 1, idempotent: true };

async function startSignalbox() {
  const settings = {
    PORT: port,
    SIGNALBOX_DATA_DIR: join(scratch, 'data'),
    SIGNALBOX_BOOTSTRAP_KEY: key,
    SIGNALBOX_ALLOWED_NETWORKS: '127.0.0.0/8',
    SIGNALBOX_EMBEDDING_MODEL: 'none',
  };
  const command = [process.execPath, resolve('bin/signalbox.js'), 'serve'];
  await startServer('Signalbox', command, scratch, settings, () => signalbox.call('GET /me', {}));
  const { id } = await signalbox.call('POST /models/upstreams', {
    name: 'Mock',
    baseUrl: await startMockModel(),
  });
  await signalbox.call('PATCH /models/upstreams/{id}', {
    id,
    prices: [{ model: 'mock', input: 1, output: 10 }],
  });
  await signalbox.call('PUT /models/routes/{key}', {
    key: 'writing',
    targets: [{ upstreamId: id, model: 'mock' }],
  });
}

async function skillOf(agentId) {
  const { items } = await signalbox.call('GET /agents', {});
  return items.find(({ id }) => id === agentId).skills[0];
}

/** Runs a copy, as the frameworks write beside their sources. Resolves with the id of the agent's skill. */
async function startPython(name, [program, ...args], findCard) {
  const [cwd, PORT] = [join(scratch, name), await freePort()];
  cpSync(join(here, name), cwd, { recursive: true });
  const { secret } = await signalbox.call('POST /keys', { name, roles: ['owner'] });
  const env = { PORT, SIGNALBOX_URL: url, SIGNALBOX_MODEL_KEY: secret };
  const command = [join(bins[name], program), ...args.map((arg) => arg.replace('$PORT', PORT))];
  const cardUrl = await startServer(name, command, cwd, env, async () => {
    const found = `${await findCard(`http://127.0.0.1:${PORT}`)}/.well-known/agent-card.json`;
    return (await fetch(found)).ok && found;
  });
  const { id, warnings } = await signalbox.call('POST /agents', { cardUrl, costUsd: 0, ...TERMS });
  console.log(`Registered the ${name} agent.`, ...warnings);
  return (await skillOf(id)).key;
}

async function assistantAt(origin) {
  const search = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' };
  const [{ assistant_id }] = await (await fetch(`${origin}/assistants/search`, search)).json();
  return `${origin}/a2a/${assistant_id}`;
}

/** It registers itself, and waits at tier 3 until it is classified. */
async function startTypeScript() {
  const outfile = resolve('.cache/frameworks/agent.js');
  buildSync({ entryPoints: [join(here, 'typescript/agent.ts')], outfile });
  const { secret } = await signalbox.call('POST /agents/registration-keys', { name: 'Kit' });
  const env = { SIGNALBOX_URL: url, SIGNALBOX_REGISTRATION_KEY: secret };
  const { id, skills } = await startServer(
    'typescript',
    [process.execPath, outfile],
    scratch,
    env,
    async () => (await signalbox.call('GET /agents', { name: 'Word counter' })).items.at(0),
  );
  await signalbox.call('PATCH /agents/{id}/skills/{capabilityId}', {
    id,
    capabilityId: skills[0].id,
    ...TERMS,
  });
  return skills[0].key;
}

async function chain() {
  await startSignalbox();
  console.log('Signalbox is running. Starting the agents…');
  const dev = ['langgraph', 'dev', '--host', '127.0.0.1', '--port', '$PORT', '--no-browser', '--no-reload'];
  const [research, write, edit, count] = await Promise.all([
    startPython('langgraph', dev, assistantAt),
    startPython('crewai', ['python', 'agent.py'], (origin) => origin),
    startPython('agno', ['python', 'agent.py'], (origin) => `${origin}/a2a/agents/editor`),
    startTypeScript(),
  ]);
  // One attempt each, so that a retry cannot hide a disagreement.
  const steps = [
    { id: 'research', capability: research },
    { id: 'write', capability: write, after: ['research'] },
    { id: 'edit', capability: edit, after: ['write'] },
    {
      id: 'count',
      capability: count,
      after: ['edit'],
      inputs: { article: { from: 'text', steps: ['edit'] } },
    },
  ].map((step) => ({ ...step, maxAttempts: 1 }));
  const { id } = await signalbox.call('POST /runs', {
    request: 'Write about railway signals.',
    plan: { steps },
  });
  for await (const { type, data } of signalbox.events(id)) {
    if (type === 'log') console.log(`  ${data.text}`);
    else if (data.status.startsWith('waiting')) break;
  }
  const run = await signalbox.call('GET /runs/{id}', { id });
  assert.equal(run.status, 'completed', run.explanation);
  assert.equal(run.answer, 'Seen by researcher, writer, editor.\n(5 words)');
  // The first two called the model with their step's token, and Agno with a key of its own.
  assert.deepEqual(
    run.steps.map(({ costUsd }) => costUsd),
    [0.0003, 0.0003, 0, 0.001],
  );
  console.log(`\n${run.answer}\n\nOne run went through all four agents.`);
}

const interrupted = new Promise((_, reject) => {
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => reject(new Error('Interrupted.')));
});
try {
  await Promise.race([chain(), interrupted]);
} catch (error) {
  printLogs();
  console.error(error);
  process.exitCode = 1;
} finally {
  await stopServers();
  rmSync(scratch, { recursive: true, force: true });
  process.exit();
}
