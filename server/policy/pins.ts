import { z } from 'zod';
import type { ConfigurationKind } from './configuration';

const pinSchema = z.object({ versionId: z.uuid() });
export type Pin = z.infer<typeof pinSchema>;

/** By agent id, the only version that the runs of a release call. An agent with no pin follows the registry. */
export const AGENT_PINS: ConfigurationKind<Pin> = { name: 'agent_version', schema: pinSchema, builtIn: {} };

/** The same by tool id. A pin narrows entitlements, and never stands in for one. */
export const TOOL_PINS: ConfigurationKind<Pin> = { name: 'tool_version', schema: pinSchema, builtIn: {} };
