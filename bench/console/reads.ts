import { readdirSync } from 'node:fs';
import type { AnyTRPCProcedure } from '@trpc/server';
import type { OpenApiMeta } from 'trpc-to-openapi';
import type { z } from 'zod';
import { DOWNLOADS } from '../../server/api/downloads';
import { appRouter } from '../../server/api/router';
import { BACKGROUND, WEEK, inputsOf, zone } from './inputs';
import { request, rest, trpc, type Probe } from './probe';
import type { Subjects } from './subjects';

export const PROCEDURES = new Map(
  Object.entries(appRouter._def.procedures as unknown as Record<string, AnyTRPCProcedure>).map(
    ([path, { _def }]) => [
      path,
      {
        type: _def.type,
        route: (_def.meta as OpenApiMeta | undefined)?.openapi,
        schema: _def.inputs[0] as z.ZodType | undefined,
      },
    ],
  ),
);

const named = (path: string, variant: string): string => (variant ? `${path} (${variant})` : path);

/** Every query of the router, for both people, and over REST where it has a path. One that needs an input fails without it. */
export function queryProbes(example: Subjects): Probe[] {
  return [...PROCEDURES].flatMap(([path, { type, route, schema }]): Probe[] => {
    if (type !== 'query') return [];
    const none = schema?.safeParse({}).success ? {} : undefined;
    const inputOf = (subjects: Subjects, variant: string): object | undefined =>
      inputsOf(subjects)[path]?.[variant] ?? none;
    const variants = Object.keys(inputsOf(example)[path] ?? { '': none });
    const probes = variants.flatMap((variant) =>
      (['admin', 'member'] as const).map((who): Probe => ({
        name: `${named(path, variant)} as ${who}`,
        background: BACKGROUND[named(path, variant)] ?? BACKGROUND[path],
        ready(site) {
          const input = inputOf(site.subjects, variant);
          return () => trpc(site, who, 'query', path, input);
        },
      })),
    );
    if (!route) return probes;
    const overRest: Probe = {
      name: `GET ${route.path}`,
      background: BACKGROUND[path],
      ready(site) {
        const input = inputOf(site.subjects, variants[0] ?? '');
        return () => rest(site, 'GET', route.path, input);
      },
    };
    return [...probes, overRest];
  });
}

const WHOLE = 'An export: it takes as long as there is to write.';

/** By path, a download's input, and why it is not interactive. With no input, it is not called. */
function downloadsOf(s: Subjects): Record<string, [input: object | null, background?: string]> {
  return {
    '/runs/{id}/files/{index}': [
      null,
      'It reads one payload by its id, and no example agent answers with a file.',
    ],
    '/memory/export': [null, 'It reads one subject’s items, and memory is not loaded.'],
    '/costs/export': [{ by: 'agent', zone }, WHOLE],
    '/inventory/export': [{}, WHOLE],
    '/operations/export': [{ table: 'agents' }, WHOLE],
    '/adoption/export': [{ table: 'agents', zone }, WHOLE],
    '/oversight/export': [{ table: 'reviewers', zone }, WHOLE],
    '/runs/{id}/evidence': [{ id: s.sealedRun }],
    '/feedback/export': [null, `${WHOLE} The copies’ content cannot be read.`],
    '/evidence/runs': [WEEK, WHOLE],
    '/evidence/bundle': [null, `${WHOLE} See the evidence benchmark.`],
    '/evidence/reports/{name}/csv': [{ name: 'tier-3', ...WEEK }, WHOLE],
    '/releases/canaries/{id}/csv': [{ id: s.canary }],
    '/releases/rollbacks/{id}/csv': [{ id: s.rollback }, WHOLE],
    '/restore/actions': [null, 'There is none until a backup has been restored.'],
  };
}

export const downloadsNotCalled = (example: Subjects): [string, string][] =>
  Object.entries(downloadsOf(example)).flatMap(([path, [input, why = '']]) =>
    input ? [] : [[`GET ${path}`, why]],
  );

export function downloadProbes(example: Subjects): Probe[] {
  return DOWNLOADS.flatMap(({ path }): Probe[] => {
    const [input, background] = downloadsOf(example)[path] ?? [{}];
    if (!input) return [];
    return [
      {
        name: `GET ${path}`,
        background,
        ready: (site) => () => rest(site, 'GET', path, downloadsOf(site.subjects)[path]?.[0] ?? {}),
      },
    ];
  });
}

const ENDPOINTS = [
  '/api/health',
  '/.well-known/agent-card.json',
  '/api/v1/openapi.json',
  '/api/v1/reference',
];

/** By the folder before it, what stands for a page's parameter. */
const PARAMETERS: Record<string, keyof Subjects> = {
  catalog: 'busyAgent',
  'plan-cache': 'template',
  releases: 'release',
  rollbacks: 'rollback',
  workflows: 'workflow',
  tools: 'tool',
  documents: 'busySource',
  runs: 'run',
};

/** The routes of the console, such as /runs/[id]. */
export const pageRoutes = (): string[] =>
  readdirSync('app/(console)', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('page.tsx'))
    .map((file) => `/${file.replace(/\/?page\.tsx$/, '')}`)
    .sort();

export function pathOf(route: string, subjects: Subjects): string {
  return route.replace(/([\w-]+)\/\[\w+\]/, (_, folder: string) => {
    const subject = PARAMETERS[folder];
    if (!subject) throw new Error(`Nothing stands for the parameter of ${route}.`);
    return `${folder}/${subjects[subject]}`;
  });
}

/** A page's own reply. What it then asks for is among the queries, and `bench -- paint` times the two together. */
export function pageProbes(): Probe[] {
  return [...ENDPOINTS, ...pageRoutes()].map((route) => ({
    name: `${ENDPOINTS.includes(route) ? 'GET' : 'page'} ${route}`,
    ready: (site) => () => request(site, 'admin', 'GET', pathOf(route, site.subjects)),
  }));
}
