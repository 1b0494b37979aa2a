import { z } from 'zod';
import type { Capability } from '../domain/capability';
import { plainText } from '../domain/json';
import type { Db } from '../platform/database';
import { latestRelease, readConfiguration, type ConfigurationKind } from './configuration';

export const procedureBodySchema = z.object({ text: plainText(4000).min(1) });

/** A tool's reconciliation procedure is among its terms. A card has no place for one, so a skill's is kept here. */
export const PROCEDURES: ConfigurationKind<z.infer<typeof procedureBodySchema>> = {
  name: 'reconciliation',
  schema: procedureBodySchema,
  builtIn: {},
};

/** It holds for every version of the agent. */
export const procedureKeyOf = ({ agentId, key }: Pick<Capability, 'agentId' | 'key'>): string =>
  `${agentId}/${key}`;

export async function readProcedures(db: Db): Promise<(capability: Capability) => string | null> {
  const written = await readConfiguration(db, PROCEDURES, await latestRelease(db));
  return (capability) =>
    capability.tool?.reconciliation || (written.get(procedureKeyOf(capability))?.body.text ?? null);
}
