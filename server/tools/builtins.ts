import type { BuiltinTool } from '../domain/builtin-tool';
import { perPlatform, type Platform } from '../platform/platform';

/** By key, the tools that this process runs itself. */
export const builtinTools = perPlatform(() => new Map<string, BuiltinTool<Platform>>());

/** Call it at start-up, in every role. */
export function offerTools(platform: Platform, tools: BuiltinTool<Platform>[]): void {
  for (const tool of tools) builtinTools(platform).set(tool.key, tool);
}
