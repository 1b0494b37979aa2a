import { readFile, stat } from 'node:fs/promises';
import type { CardReading } from '../a2a/card';
import { checkSize, parseCardJson } from '../a2a/card-json';
import { readCard } from '../a2a/read-card';
import { Refusal } from '../domain/errors';
import { adviceOn } from '../registry/cards/advice';
import { printable } from './printable';

async function readCardFile(path: string): Promise<CardReading> {
  const unreadable = (error: NodeJS.ErrnoException): never => {
    throw new Refusal(
      'invalid',
      error.code === 'ENOENT' ? 'There is no such file.' : `It cannot be read (${error.code}).`,
    );
  };
  checkSize((await stat(path).catch(unreadable)).size);
  return readCard(parseCardJson(await readFile(path).catch(unreadable)));
}

function describe({ card, warnings }: CardReading, advice: string[]): string {
  return [
    `${card.name} ${card.version}`,
    `A2A ${card.protocolVersion} over ${card.transport} at ${card.endpoint}`,
    ...card.skills.map(
      ({ id, name, inputSchema, outputSchema }) =>
        `  ${id}: ${name} (${inputSchema || outputSchema ? 'has a contract' : 'plain text'})`,
    ),
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...advice.map((sentence) => `Advice: ${sentence}`),
  ]
    .map(printable)
    .join('\n');
}

export async function checkAgentCard(path: string, json: boolean): Promise<void> {
  try {
    const reading = await readCardFile(path);
    const { signedBy, ...card } = reading.card;
    const advice = card.skills.flatMap((skill) =>
      adviceOn(skill).map((sentence) => `${skill.id}: ${sentence}`),
    );
    console.log(
      json ? JSON.stringify({ ...card, warnings: reading.warnings, advice }) : describe(reading, advice),
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (json) console.log(JSON.stringify({ error: error.message }));
    console.error(printable(`${path}: ${error.message}`));
    process.exitCode = 1;
  }
}
