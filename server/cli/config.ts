import { readFile, readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Change, FileProblem, Outcome } from '../domain/config-outcome';
import { MAX_CONFIG_BYTES, SECTION_NOUNS } from '../domain/config-terms';
import { decodeText } from '../domain/decode-text';
import { printable } from './printable';
import { CommandFailure, type Remote } from './remote';

const SIGNS = { add: '+', change: '~', remove: '-' };

function failing(path: string, verb: string): (error: NodeJS.ErrnoException) => never {
  return ({ code, message }) => {
    const cause = code === 'ENOENT' && verb === 'read' ? 'does not exist' : `cannot be ${verb} (${code})`;
    throw new CommandFailure('invalid', code ? `${path} ${cause}.` : message);
  };
}

/** A folder stands for the YAML files in and under it. Hidden ones are other tools' settings. */
async function filesAt(path: string): Promise<string[]> {
  if (path === '-' || !(await stat(path).catch(failing(path, 'read'))).isDirectory()) return [path];
  const names = (await readdir(path, { recursive: true }).catch(failing(path, 'read'))).filter(
    (name) => /\.ya?ml$/i.test(name) && !/(^|[\\/])\./.test(name),
  );
  if (names.length === 0) throw new CommandFailure('invalid', `${path} holds no .yaml or .yml file.`);
  return names.sort().map((name) => join(path, name));
}

async function readFiles(paths: string[]): Promise<{ name: string; text: string }[]> {
  const files = [];
  let size = 0;
  for (const path of new Set((await Promise.all(paths.map(filesAt))).flat())) {
    const name = path === '-' ? 'standard input' : path;
    const text = await (path === '-' ? buffer(process.stdin) : readFile(path))
      .then((bytes) => decodeText(bytes, name))
      .catch(failing(name, 'read'));
    if ((size += Buffer.byteLength(text)) > MAX_CONFIG_BYTES)
      throw new CommandFailure(
        'invalid',
        `With ${name} the files are over ${MAX_CONFIG_BYTES / 1000} kB. Apply them in parts.`,
      );
    files.push({ name, text });
  }
  return files;
}

const problemLine = ({ file, line, severity, message }: FileProblem): string =>
  `${file ? `${file}:${line}: ` : ''}${severity}: ${message}`;

const changeLines = ({ section, key, action, fields }: Change): string[] => [
  `${SIGNS[action]} ${SECTION_NOUNS[section]} ${key}`,
  ...fields.map(({ path, before, after }) => `    ${path}: ${before ?? '(none)'} -> ${after ?? '(none)'}`),
];

function summaryOf({ valid, applied, release, inCandidate, changes, unchanged, digest }: Outcome): string {
  if (!valid) return 'The files have errors. Nothing was changed.';
  if (changes.length === 0) return `No changes: the installation matches the files (${unchanged} checked).`;
  const count = `${changes.length} ${changes.length === 1 ? 'change' : 'changes'}`;
  if (inCandidate)
    return `Applied ${count} in release ${release}, which is part of the open candidate: promote that to make it live.`;
  if (applied) return `Applied ${count}${release ? `, in release ${release}` : ''}.`;
  return `${count} to make, ${unchanged} unchanged. To apply exactly these, add --expect ${digest}.`;
}

export async function send(
  server: Remote,
  verb: 'diff' | 'apply',
  paths: string[],
  { prune, expect }: { prune?: boolean; expect?: string },
): Promise<'ok' | 'no' | 'invalid'> {
  const outcome = await server.call<Outcome>('POST', `/config/${verb}`, {
    files: await readFiles(paths),
    prune,
    expect,
  });
  const { valid, changes, problems } = outcome;
  for (const problem of server.json ? [] : problems) console.error(printable(problemLine(problem)));
  server.print(outcome, [...(valid ? changes.flatMap(changeLines) : []), summaryOf(outcome)]);
  if (!valid) return 'invalid';
  return verb === 'diff' && changes.length > 0 ? 'no' : 'ok';
}

export async function exportTo(server: Remote, file = '-'): Promise<void> {
  const { yaml, config } = await server.call<{ yaml: string; config: object }>('GET', '/config');
  const text = server.json ? `${JSON.stringify(config)}\n` : yaml;
  if (file === '-') process.stdout.write(text);
  else await writeFile(file, text).catch(failing(file, 'written'));
}

export async function graph(server: Remote, workflow: string | undefined): Promise<void> {
  const query = workflow ? `?${new URLSearchParams({ workflow })}` : '';
  const sheets = await server.call<{ items: { markdown: string }[] }>('GET', `/config/graph${query}`);
  const text = sheets.items.map(({ markdown }) => markdown).join('\n\n') || 'There are no workflows.';
  server.print(sheets, text.split('\n'));
}
