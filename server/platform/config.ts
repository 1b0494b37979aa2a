import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { StartupError } from './startup-error';

const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http or https address' });
const secret = z.string().regex(/^[!-~]{32,}$/, 'must be 32 characters or more, with no spaces');
export const wholeNumber = (min: number, max: number): z.ZodType<number> => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int(error).min(min, error).max(max, error);
};

const settingsSchema = z.object({
  PORT: wholeNumber(0, 65535).default(3000),
  HOST: z.string().default('127.0.0.1'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must be an address such as postgres://user:password@host/database')
    .optional(),
  SIGNALBOX_PUBLIC_URL: httpUrl
    .refine((url) => !URL.canParse(url) || new URL(url).pathname === '/', 'must not have a path')
    .transform((url) => new URL(url).origin)
    .optional(),
  SIGNALBOX_DATA_DIR: z.string().optional(),
  SIGNALBOX_KEY_FILE: z.string().optional(),
  SIGNALBOX_BOOTSTRAP_KEY: secret.optional(),
  SIGNALBOX_METRICS_TOKEN: secret.optional(),
  SIGNALBOX_ALLOWED_NETWORKS: z
    .string()
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(z.string().refine(ipaddr.isValidCIDR, 'must list CIDR ranges such as 10.0.0.0/8')))
    .default([]),
  SIGNALBOX_PROXY_BY_NAME: z.stringbool('must be true or false').default(false),
  SIGNALBOX_DRAIN_SECONDS: wholeNumber(0, 3600).default(8),
  SIGNALBOX_LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'], 'must be debug, info, warn, error or silent')
    .default('info'),
  SIGNALBOX_MAX_BACKLOG: wholeNumber(1, 100_000_000).default(20_000),
  SIGNALBOX_RUN_SLOTS: wholeNumber(1, 10_000).default(128),
});

export type Environment = Record<string, string | undefined>;

export interface Config {
  port: number;
  host: string;
  databaseUrl: string | undefined;
  /** Unset means the address that the server listens on. */
  publicUrl: string | undefined;
  dataDir: string;
  keyFile: string;
  bootstrapKey: string | undefined;
  metricsToken: string | undefined;
  allowedNetworks: string[];
  /** A proxy is given names to look up, rather than the addresses that were checked. */
  proxyByName: boolean;
  /** How long work under way may take to finish at shutdown. */
  drainMs: number;
  logLevel: string;
  /** How many runs one worker drives at once. */
  runSlots: number;
  /** How many runs may wait for a worker before callers are turned away. */
  maxBacklog: number;
  /** For concerns that keep settings of their own; see `parseSettings`. */
  environment: Environment;
}

/** Parses settings, naming each one that is wrong. An empty value counts as unset. */
export function parseSettings<T>(schema: z.ZodType<T>, environment: Environment): T {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(environment).filter(([, v]) => v)));
  if (parsed.success) return parsed.data;
  throw new StartupError(
    parsed.error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}.`).join('\n'),
  );
}

export function loadConfig(environment: Environment): Config {
  const settings = parseSettings(settingsSchema, environment);
  const dataDir = resolve(settings.SIGNALBOX_DATA_DIR ?? envPaths('signalbox', { suffix: '' }).data);
  return {
    port: settings.PORT,
    host: settings.HOST,
    databaseUrl: settings.DATABASE_URL,
    publicUrl: settings.SIGNALBOX_PUBLIC_URL,
    dataDir,
    keyFile: resolve(settings.SIGNALBOX_KEY_FILE ?? join(dataDir, 'keys.json')),
    bootstrapKey: settings.SIGNALBOX_BOOTSTRAP_KEY,
    metricsToken: settings.SIGNALBOX_METRICS_TOKEN,
    allowedNetworks: settings.SIGNALBOX_ALLOWED_NETWORKS,
    proxyByName: settings.SIGNALBOX_PROXY_BY_NAME,
    drainMs: settings.SIGNALBOX_DRAIN_SECONDS * 1000,
    logLevel: settings.SIGNALBOX_LOG_LEVEL,
    runSlots: settings.SIGNALBOX_RUN_SLOTS,
    maxBacklog: settings.SIGNALBOX_MAX_BACKLOG,
    environment,
  };
}
