import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const START_MS = 360_000;

/** Nothing here may report to its makers or look for updates. */
const QUIET = {
  DO_NOT_TRACK: '1',
  OTEL_SDK_DISABLED: 'true',
  LANGGRAPH_CLI_NO_ANALYTICS: '1',
  LANGGRAPH_NO_VERSION_CHECK: 'true',
  LANGSMITH_TRACING: 'false',
  CREWAI_DISABLE_TELEMETRY: 'true',
  CREWAI_DISABLE_TRACKING: 'true',
  CREWAI_DISABLE_VERSION_CHECK: 'true',
  CREWAI_TRACING_ENABLED: 'false',
  AGNO_TELEMETRY: 'false',
};

const started = [];

/** Each framework has an environment of its own, as they need different versions of the A2A SDK. */
export function environmentOf(name, folder) {
  const bin = join(folder, name, 'bin');
  const requirements = join(import.meta.dirname, name, 'requirements.txt');
  const stamp = join(folder, name, 'requirements.txt');
  const wanted = readFileSync(requirements, 'utf8');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return bin;
  console.log(`Installing ${name}…`);
  const loud = { stdio: 'inherit' };
  execFileSync(process.env.PYTHON ?? 'python3', ['-m', 'venv', join(folder, name)], loud);
  execFileSync(join(bin, 'python'), ['-m', 'pip', 'install', '-q', '--no-compile', '-r', requirements], loud);
  writeFileSync(stamp, wanted);
  return bin;
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

/** Starts a server with none of the caller's settings or keys, and resolves once `ready` gives something. */
export async function startServer(name, [command, ...args], cwd, env, ready) {
  const child = spawn(command, args, { cwd, env: { PATH: process.env.PATH, HOME: cwd, ...QUIET, ...env } });
  const server = { name, child, output: '', exited: once(child, 'exit') };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (server.output += chunk));
  started.push(server);
  for (const deadline = Date.now() + START_MS; Date.now() < deadline; await sleep(250)) {
    if (child.exitCode !== null || child.signalCode) break;
    const result = await ready().catch(() => null);
    if (result) return result;
  }
  throw new Error(`${name} did not start.`);
}

export function printLogs() {
  for (const { name, output } of started) console.error(`\n--- ${name}\n${output.slice(-2500)}`);
}

export async function stopServers() {
  for (const { child } of started) child.kill();
  const patience = setTimeout(() => started.forEach(({ child }) => child.kill('SIGKILL')), 10_000);
  await Promise.allSettled(started.map(({ exited }) => exited));
  clearTimeout(patience);
}
