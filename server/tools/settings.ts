import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { plainText } from '../domain/json';
import { serverKeySchema } from '../domain/tool';
import { parseSettings, wholeNumber } from '../platform/config';
import { perPlatform } from '../platform/platform';
import { StartupError } from '../platform/startup-error';

export const BUILTIN_SERVER = 'signalbox';

const settingsSchema = z.object({
  SIGNALBOX_TOOLS_FILE: z.string().optional(),
  SIGNALBOX_TOOL_RECHECK_MS: wholeNumber(0, 3_600_000).default(1000),
});

const commandSchema = z.object({
  command: z.string({ error: 'must name a command. A server with an address is connected in the console' }),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
  cwd: z.string().default('.'),
  name: plainText(100).min(1).optional(),
  /** The name of the team that owns it. */
  team: z.string().optional(),
});
export type Command = z.infer<typeof commandSchema>;

const fileSchema = z.object({
  mcpServers: z.record(z.string(), commandSchema),
});

/** By key, the stdio servers in the operator's file. YAML reads JSON too. */
export function readToolsFile(path: string): Map<string, Command> {
  const fail = (cause: string): never => {
    throw new StartupError(`SIGNALBOX_TOOLS_FILE (${path}) cannot be used: ${cause}`);
  };
  let content: unknown;
  try {
    content = parse(readFileSync(path, 'utf8').replace(/^\uFEFF/, ''), { prettyErrors: false });
  } catch (error) {
    fail(error instanceof Error ? error.message : 'it cannot be read.');
  }
  const parsed = fileSchema.safeParse(content ?? {});
  if (!parsed.success)
    return fail(parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`).join(' '));
  return new Map(
    Object.entries(parsed.data.mcpServers).map(([key, command]) => {
      const problem = serverKeySchema.safeParse(key).error?.issues[0]?.message;
      if (problem || key === BUILTIN_SERVER) fail(`the key “${key}” ${problem ?? 'is reserved'}.`);
      return [key, { ...command, cwd: resolve(dirname(path), command.cwd) }];
    }),
  );
}

export const toolSettings = perPlatform(({ config }) => {
  const settings = parseSettings(settingsSchema, config.environment);
  const file = settings.SIGNALBOX_TOOLS_FILE;
  return {
    commands: file ? readToolsFile(file) : new Map<string, Command>(),
    /** How old a server's listing may be when a tier 1 call goes by it. */
    recheckMs: settings.SIGNALBOX_TOOL_RECHECK_MS,
  };
});
