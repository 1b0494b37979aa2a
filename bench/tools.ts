import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { median, quantile, rounded } from './support/load';
import { spawnNode } from './support/processes';
import { ECHO, READ, host } from './tools/host';

const FILESYSTEM_SERVER = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const ROUNDS = 5;
const WARM_UP_ROUNDS = 2;
const TEXT = 'The quick brown fox jumps over the lazy dog. '.repeat(20);

async function connect(transport: Transport): Promise<Client> {
  const client = new Client({ name: 'bench', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  await client.connect(transport);
  await client.listTools();
  return client;
}

async function timeCalls(
  client: Client,
  name: string,
  args: Record<string, unknown>,
  count: number,
): Promise<number[]> {
  const latenciesMs: number[] = [];
  while (latenciesMs.length < count) {
    const started = performance.now();
    const { content } = await client.callTool({ name, arguments: args });
    latenciesMs.push(performance.now() - started);
    if (content[0]?.type !== 'text' || content[0].text !== TEXT)
      throw new Error(`${name} gave ${JSON.stringify(content)}`);
  }
  return latenciesMs;
}

/** A gateway that kept no evidence would be quick too. */
async function checkEvidence(url: string, key: string, runId: string, calls: number): Promise<void> {
  const reply = await fetch(`${url}/api/trpc/runs.explain?input=${JSON.stringify({ id: runId })}`, {
    headers: { authorization: `Bearer ${key}` },
  });
  const { result } = (await reply.json()) as { result: { data: { log: { type: string }[] } } };
  const recorded = result.data.log.filter(({ type }) => type === 'tool.called').length;
  if (recorded !== calls)
    throw new Error(`Signalbox answered ${calls} calls, and its evidence has ${recorded}.`);
}

/** The time that Signalbox adds to a tier 1 call by an agent in a run. Takes the number of calls in a round. */
export default async function tools([mode = '400', ...rest]: string[]): Promise<void> {
  if (mode === 'host') return host(rest[0] ?? '', rest[1] ?? '');
  const count = Number(mode);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'signalbox-bench-files-')));
  const [path, toolsFile] = [join(folder, 'note.txt'), join(folder, 'tools.json')];
  const command = { command: process.execPath, args: [FILESYSTEM_SERVER, folder] };
  writeFileSync(path, TEXT);
  writeFileSync(toolsFile, JSON.stringify({ mcpServers: { files: command } }));
  const echo = spawnNode(['bench/tools/upstream.js'], {}, /^http/);
  const children = [echo];
  const clients: Client[] = [];
  try {
    const upstream = await echo.ready;
    const signalbox = spawnNode(
      ['scripts/measure.js', 'bench', 'tools', 'host', upstream, toolsFile],
      { NODE_ENV: 'production' },
      /^http/,
    );
    children.unshift(signalbox);
    const [url = '', key = '', token = '', runId = ''] = (await signalbox.ready).split(' ');
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    const through = await connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
    const cases = [
      {
        server: 'Filesystem server, stdio',
        key: READ,
        args: { path },
        direct: await connect(new StdioClientTransport({ ...command, stderr: 'ignore' })),
      },
      {
        server: 'Echo server, HTTP',
        key: ECHO,
        args: { text: TEXT },
        direct: await connect(new StreamableHTTPClientTransport(new URL(upstream))),
      },
    ].map((one) => ({ ...one, directMs: [] as number[], throughMs: [] as number[] }));
    clients.push(through, ...cases.map(({ direct }) => direct));

    for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (const { key: name, args, direct, directMs, throughMs } of cases) {
        const timed = [
          await timeCalls(direct, name.split('.')[1] ?? '', args, count),
          await timeCalls(through, name, args, count),
        ];
        if (round >= 0) [directMs, throughMs].forEach((all, side) => all.push(...(timed[side] ?? [])));
      }
    }
    await checkEvidence(url, key, runId, (WARM_UP_ROUNDS + ROUNDS) * cases.length * count);

    const figures = cases.map(({ server, directMs, throughMs }) => ({
      server,
      'direct p50 ms': rounded(median(directMs)),
      'through p50 ms': rounded(median(throughMs)),
      'through p99 ms': rounded(quantile(throughMs, 0.99)),
      'added p50 ms': rounded(median(throughMs) - median(directMs)),
    }));
    console.table(figures);
    const [addedP50MsStdio = NaN, addedP50MsHttp = NaN] = figures.map((row) => row['added p50 ms']);
    const database = process.env.DATABASE_URL ? 'postgres' : 'embedded';
    console.log(
      JSON.stringify({
        addedP50Ms: Math.max(addedP50MsStdio, addedP50MsHttp),
        addedP50MsStdio,
        addedP50MsHttp,
        database,
      }),
    );
  } finally {
    await Promise.all(clients.map((client) => client.close()));
    for (const child of children) await child.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
