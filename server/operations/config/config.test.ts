import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { encrypt } from '../../platform/crypto/cipher';
import { spawnSignalbox } from '../../testing/process';
import { TEST_KEY } from '../../testing/rest';
import { REFUND } from '../../testing/reviews';
import { object, useSkills } from '../../testing/runs';
import { useSignalbox } from '../../testing/signalbox';

const box = useSignalbox();
const skill = useSkills(box);
const scratch = mkdtempSync(join(tmpdir(), 'signalbox-test-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const SECRET = 'sk-the-provider-key';
const FILE = `
useCases:
  refunds:
    name: Refunds
    limits: { costLimitMicros: 500000 }
queues:
  finance:
    name: Finance
    teams: [Support]
    escalation:
      - { afterMinutes: 30, people: [Lea@Example.com] }
reviewRules:
  refunds:
    routing:
      - name: Large
        when: args.amount > 100.0
        queue: finance
routes:
  reasoning:
    targets:
      - { upstream: House, model: "4.10" }
entitlements:
  corpus.search:
    teams: [Support]
    agents: [Orders]
workflows:
  refund:
    name: Refund an order
    useCases: [refunds]
    steps:
      - { id: find, capability: order.find }
      - id: pay
        capability: order.refund
        after: [find]
        inputs:
          amount: { from: step, step: find, path: total }
budgets:
  - { team: Support, period: day, limitUsd: 12.5 }
  - { useCase: refunds, period: month, limitCalls: 100 }
pins:
  - { agent: Pay|ments, version: 1.0.0 }
  - { tool: corpus.search, version: "1" }
thresholds:
  minCases: 20
boundaries:
  review: { runtimeOwner: lea@example.com, runbookUrl: "https://wiki.example.com/review", queue: false }
alertRules:
  - { metric: agent_failures, for: Pay|ments, threshold: 0.1 }
  - { metric: queue_overdue, for: finance }
  - { metric: drift, enabled: false }
`;

const send = (verb, text, more = {}) =>
  box.admin.api.config[verb === 'apply' ? 'applyFiles' : verb].mutate({
    files: [{ name: 'a.yaml', text }],
    ...more,
  });
const exported = async () => (await box.admin.api.config.export.query()).yaml;
const lineWith = (text, part) => text.split('\n').findIndex((line) => line.includes(part)) + 1;
const listed = ({ changes }) => changes.map(({ action, section, key }) => `${action} ${section} ${key}`);
const traces = async () => [
  await exported(),
  await box.platform.db.release.count(),
  await box.platform.db.event.count({
    where: {
      OR: ['configuration', 'budget', 'tool.entitled'].map((start) => ({ type: { startsWith: start } })),
    },
  }),
];
async function cli(...args) {
  const run = spawnSignalbox(['config', ...args], { SIGNALBOX_URL: box.url, SIGNALBOX_API_KEY: TEST_KEY });
  return { code: await run.exited, output: run.output() };
}

beforeAll(async () => {
  const { id: teamId } = await box.admin.api.access.createTeam.mutate({ name: 'Support' });
  await box.person(['lead'], { teamId, email: 'lea@example.com' });
  const output = object({ orderId: { type: 'string' }, total: { type: 'number' } });
  await skill(() => 'Found.', { skill: 'order.find', output, agent: { name: 'Orders' } });
  await skill(() => 'Paid.', {
    skill: 'order.refund',
    input: REFUND,
    riskTier: 3,
    idempotent: false,
    agent: { name: 'Pay|ments' },
  });
  const sealedKey = encrypt(box.platform.keys, SECRET, '');
  const provider = {
    name: 'House',
    kind: 'compatible',
    baseUrl: 'http://provider.invalid',
    selfHosted: true,
  };
  await box.platform.db.upstream.create({
    data: { ...provider, sealedKey, models: [], createdAt: new Date(), testedAt: new Date() },
  });
});

test('a diff lists every change and makes none', async () => {
  const before = await traces();
  const outcome = await send('diff', FILE);
  expect(outcome).toMatchObject({ valid: true, applied: false, problems: [] });
  expect(listed(outcome)).toEqual([
    'add useCases refunds',
    'add queues finance',
    'add reviewRules refunds',
    'add routes reasoning',
    'add entitlements corpus.search',
    'add workflows refund',
    'add budgets team Support, day',
    'add budgets use case refunds, month',
    'add pins agent Pay|ments',
    'add pins tool corpus.search',
    'change thresholds evaluation',
    'add boundaries review',
    'add alertRules agent_failures for Pay|ments',
    'add alertRules queue_overdue for finance',
    'add alertRules drift',
  ]);
  expect(await traces()).toEqual(before);
});

test.each([
  ['a misspelt key', 'costLimitMicros', 'costLimitMikros', 'no such key'],
  ['a wrong type', 'afterMinutes: 30', 'afterMinutes: soon', 'expected number'],
  ['an unknown person', 'Lea@Example.com', 'nobody@example.com', 'no person “nobody@example.com”'],
  [
    'a rule that cannot be read',
    'name: Large\n        when: args.amount > 100.0',
    'name: Broken\n        when: args.amount >',
    'not valid',
  ],
  ['an unknown queue', 'queue: finance', 'queue: legal', 'no queue with the key'],
  ['an unknown provider', 'upstream: House', 'upstream: Elsewhere', 'no model provider'],
  ['an unknown tool', 'corpus.search:', 'corpus.serach:', 'no such tool'],
  ['an unknown use case', 'useCases: [refunds]', 'useCases: [returns]', 'not a use case'],
  ['a wire that breaks a contract', 'path: total', 'path: missing', 'missing'],
  ['a step that is not there', 'after: [find]', 'after: [lookup]', 'not in the plan'],
  ['a budget with no limit', 'period: month, limitCalls: 100', 'period: minute', 'Give a limit'],
  [
    'a budget given twice',
    'useCase: refunds, period: month',
    'team: support, period: day',
    'also at a.yaml:38',
  ],
  ['a version that was never registered', 'version: 1.0.0', 'version: 1.10', 'no version 1.10'],
  ['a threshold out of range', 'minCases: 20', 'minCases: 2000', '500'],
  ['an unknown boundary', 'review: { runtime', 'reviews: { runtime', 'reviews'],
  ['a share as a percentage', 'threshold: 0.1', 'threshold: 10', 'from 0 to 1'],
  ['an alert on no queue', 'for: finance', 'for: legal', 'no queue “legal”'],
  ['a later format', 'budgets:', 'format: 2\nbudgets:', 'newer Signalbox'],
])('%s is named with its line, and nothing is applied', async (_, right, wrong, said) => {
  const text = FILE.replace(right, wrong);
  const before = await traces();
  const { valid, applied, problems } = await send('apply', text);
  expect({ valid, applied }).toEqual({ valid: false, applied: false });
  const line = lineWith(text, wrong.split('\n')[0]);
  expect(problems).toContainEqual({
    file: 'a.yaml',
    line,
    severity: 'error',
    message: expect.stringContaining(said),
  });
  expect(await traces()).toEqual(before);
});

test('an apply is one release, and the forms show it', async () => {
  const { db } = box.platform;
  const releases = await db.release.count();
  const { applied, release } = await send('apply', FILE);
  expect([applied, await db.release.count()]).toEqual([true, releases + 1]);
  expect(await db.configuration.count({ where: { releaseId: release } })).toBe(8);
  expect((await box.admin.rest('GET', '/workflows/refund')).body).toMatchObject({ stepCount: 2, version: 1 });
  expect((await box.admin.rest('GET', '/budgets')).body.items).toHaveLength(2);
  expect(await db.entitlement.count()).toBe(2);
  expect(
    (await box.admin.api.operations.rules.query()).items.filter(({ isDefault }) => !isDefault),
  ).toMatchObject([
    { subjectName: 'Pay|ments', threshold: 0.1, minCount: 20 },
    { metric: 'drift', enabled: false, threshold: 0.3 },
    { subjectName: 'Finance', threshold: 10 },
  ]);
  expect(await send('apply', FILE)).toMatchObject({ applied: false, changes: [], unchanged: 15 });
});

test('an export has names and no ids or secrets, meets the schema, and changes nothing when applied', async () => {
  const yaml = await exported();
  expect(yaml).not.toMatch(/[\da-f]{8}-[\da-f]{4}-|sk-the|provider.invalid/);
  expect(parse(yaml, { version: '1.1' })).toEqual(parse(yaml));
  const meets = new Ajv({ strict: false, validateFormats: false }).compile(
    await (await fetch(/\$schema=(\S+)/.exec(yaml)[1])).json(),
  );
  expect([
    meets(parse(yaml)),
    meets(parse(FILE)),
    meets({ queues: { a: { name: 'A', taems: [] } } }),
  ]).toEqual([true, true, false]);
  const before = await traces();
  expect(await send('apply', yaml, { prune: true })).toMatchObject({
    valid: true,
    changes: [],
    problems: [],
  });
  expect(await traces()).toEqual(before);
});

test('a change names its fields, and is refused when it is no longer the one that was seen', async () => {
  const text = FILE.replace('500000', '900000');
  const { changes, digest } = await send('diff', text);
  expect(changes).toMatchObject([
    { fields: [{ path: 'limits.costLimitMicros', before: '500000', after: '900000' }] },
  ]);
  await box.admin.api.policy.saveUseCase.mutate({ key: 'refunds', name: 'Changed in the form' });
  await expect(send('apply', text, { expect: digest })).rejects.toThrow('changed since that diff');
  expect((await send('apply', text, { expect: (await send('diff', text)).digest })).applied).toBe(true);
});

test('two agents of one name are told apart by their teams', async () => {
  const twin = await skill(() => '', { agent: { name: 'Orders' } });
  const { id: teamId } = await box.platform.db.team.findUnique({ where: { name: 'Support' } });
  await box.platform.db.agent.update({ where: { id: twin.id }, data: { teamId } });
  expect((await send('diff', FILE)).problems[0].message).toContain('“Default/Orders”');
  expect((await send('diff', await exported())).changes).toEqual([]);
});

test('the commands read folders and Windows files, and their exit codes say what happened', async () => {
  const folder = join(scratch, 'config');
  mkdirSync(join(folder, 'queues'), { recursive: true });
  writeFileSync(
    join(folder, 'queues', 'new.yml'),
    '\ufeffqueues:\r\n  café:\r\n    name: Café\r\n',
    'utf16le',
  );
  const [invalid, denied, unreachable, sheet] = await Promise.all([
    cli('apply', folder),
    cli('export', '--key', 'wrong'),
    cli('export', '--url', `${box.url.replace('http', 'https')}`),
    cli('graph', 'refund'),
  ]);
  expect(invalid).toMatchObject({
    code: 2,
    output: expect.stringContaining('new.yml:2: error: The key “café” must be'),
  });
  expect([denied.code, unreachable.code, sheet.code]).toEqual([3, 4, 0]);
  expect(sheet.output).toContain('s0 -- approval --> s1');
  expect(sheet.output).toMatch(/\| pay +\| order.refund +\| Pay\\\|ments /);
  expect(sheet.output).toMatch(/amount: number +\| step find, total/);
  expect(sheet.output).toMatch(/orderId: string +\| step find, by name/);
  expect(sheet.output).toMatch(/\| pay .*propagate.*A person is asked/);

  writeFileSync(
    join(folder, 'queues', 'new.yml'),
    '\ufeffqueues:\r\n  cafe:\r\n    name: Café\r\n',
    'utf16le',
  );
  expect(await cli('diff', folder)).toMatchObject({
    code: 1,
    output: expect.stringContaining('+ Queue cafe'),
  });
  const applied = await cli('apply', folder, '--json');
  expect([applied.code, JSON.parse(applied.output).applied]).toEqual([0, true]);
  expect(await exported()).toContain('name: Café');
});

test('pruning removes only from the sections that are given, and not what is still in use', async () => {
  const refused = await send('apply', 'queues: {}', { prune: true });
  expect(refused).toMatchObject({
    valid: false,
    problems: [{ message: expect.stringContaining('still send items') }],
  });

  const pruned = await send(
    'apply',
    'queues: {}\nreviewRules: {}\nentitlements: {}\nbudgets: []\nuseCases: {}\npins: []\nboundaries: {}\nalertRules: []',
    { prune: true },
  );
  expect(pruned.problems.map(({ severity }) => severity)).toEqual(['warning', 'warning']);
  const left = parse(await exported());
  expect(left).toMatchObject({
    budgets: [],
    pins: [],
    alertRules: [],
    thresholds: { minCases: 20 },
    routes: { reasoning: {} },
    workflows: { refund: {} },
  });
  expect([left.queues, left.reviewRules, left.entitlements, left.boundaries].map(Object.keys)).toEqual([
    ['general'],
    [],
    [],
    [],
  ]);
});
