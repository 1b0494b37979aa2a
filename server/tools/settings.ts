import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { HOUR_MS } from '../domain/durations';
import { plainText } from '../domain/json';
import { serverKeySchema } from '../domain/tool';
import { decodeText } from '../domain/decode-text';
import { readYaml, type FileKind } from '../domain/yaml-file';
import { parseSettings, wholeNumber } from '../platform/config';
import { perPlatform } from '../platform/platform';
import { StartupError } from '../platform/startup-error';

export const BUILTIN_SERVER = 'signalbox';

const settingsSchema = z.object({
  SIGNALBOX_TOOLS_FILE: z.string().optional(),
  SIGNALBOX_TOOL_RECHECK_MS: wholeNumber(0, HOUR_MS).default(1000),
});

const commandSchema = z.object({
  /** Other MCP clients' files may say this. */
  type: z.literal('stdio', 'must be stdio. A server with an address is connected in the console').optional(),
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).default({}),
  cwd: z.string().default('.'),
  name: plainText(100).min(1).optional(),
  /** The name of the team that owns it. */
  team: z.string().optional(),
});
export type Command = z.infer<typeof commandSchema>;

const fileSchema = z.object({
  mcpServers: z.record(
    serverKeySchema.refine((key) => key !== BUILTIN_SERVER, 'is reserved'),
    commandSchema,
  ),
});

const TOOLS_FILE: FileKind<z.infer<typeof fileSchema>> = {
  noun: 'file of tool servers',
  schema: fileSchema,
  maxLength: 200_000,
  someKeys: 'mcpServers',
  lists: ['args'],
  texts: ['command', 'cwd', 'name', 'team'],
};

/** By key, the stdio servers in the operator's file. */
export function readToolsFile(path: string): Map<string, Command> {
  const failure = (cause: string): StartupError =>
    new StartupError(`SIGNALBOX_TOOLS_FILE (${path}) cannot be used. ${cause}`);
  let text: string;
  try {
    text = decodeText(readFileSync(path), 'It');
  } catch (error) {
    throw failure(error instanceof Error ? error.message : '');
  }
  const { value, problems } = readYaml(text, TOOLS_FILE);
  if (!value || problems.length > 0)
    throw failure(problems.map(({ line, message }) => `Line ${line}: ${message}`).join('\n'));
  return new Map(
    Object.entries(value.mcpServers).map(([key, command]) => [
      key,
      { ...command, cwd: resolve(dirname(path), command.cwd) },
    ]),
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
