import { open, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { CommandFailure, type Remote } from './remote';

export interface ExportOptions {
  run?: string;
  from?: string;
  to?: string;
  filter?: string[];
  content?: boolean;
}

const timeOf = (given: string): string => (/^\d{4}-\d\d-\d\d$/.test(given) ? `${given}T00:00:00Z` : given);

async function pathOf({ run, from, to, filter = [], content }: ExportOptions): Promise<string> {
  if (run && (from || to || filter.length > 0))
    throw new CommandFailure('invalid', '--run takes no other filter.');
  const query = new URLSearchParams({
    ...(from && { from: timeOf(from) }),
    ...(to && { to: timeOf(to) }),
    ...(content && { content: 'true' }),
  });
  for (const pair of filter) {
    const { FILTER_NAMES } = await import('../domain/evidence/filter');
    const [, name = '', value] = /^(\w+)=(.+)$/s.exec(pair) ?? [];
    if (!value || !FILTER_NAMES.some((known) => known === name))
      throw new CommandFailure(
        'invalid',
        `--filter takes NAME=VALUE, with one of: ${FILTER_NAMES.join(', ')}.`,
      );
    query.set(name, value);
  }
  return `${run ? `/runs/${encodeURIComponent(run)}/evidence` : '/evidence/bundle'}?${query}`;
}

/** Leaves a whole file or none, and never replaces one. */
export async function exportEvidence(server: Remote, file: string, options: ExportOptions): Promise<void> {
  const path = await pathOf(options);
  const handle = await open(file, 'wx', 0o600).catch(({ code }: NodeJS.ErrnoException) => {
    throw new CommandFailure(
      'invalid',
      code === 'EEXIST' ? `${file} already exists.` : `${file} cannot be written (${code}).`,
    );
  });
  const output = handle.createWriteStream();
  try {
    await server.use(async (client) => pipeline((await client.download(path)).body ?? [], output));
  } catch (error) {
    output.destroy();
    await rm(file, { force: true });
    throw error;
  }
  server.print({ file, bytes: output.bytesWritten }, [
    `Wrote ${file}. Check it with \`signalbox verify\` and the key from GET /evidence/key.`,
  ]);
}
