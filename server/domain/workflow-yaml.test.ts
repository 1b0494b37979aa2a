import { expect, test } from 'vitest';
import { readWorkflow, writeWorkflow } from './workflow-yaml';

const PLAIN = `name: Refund
useCases: [general]
steps:
  - id: "1"
    capability: order.lookup
    onFailure: degrade
  - id: pay
    capability: order.refund
    onFailure: degrade
    after: ["1"]
    inputs:
      note: { from: value, value: { id: 7, after: soon, name: null } }
`;
const { workflow } = readWorkflow(PLAIN);

test('a wire’s own value is kept as it is', () => {
  expect(workflow.steps[1].inputs.note.value).toEqual({ id: 7, after: 'soon', name: null });
});

test.each([
  ['Windows line ends and a byte order mark', `\ufeff${PLAIN.replaceAll('\n', '\r\n')}`],
  ['old Mac line ends', PLAIN.replaceAll('\n', '\r')],
  ['document markers', `%YAML 1.2\n---\n${PLAIN}---\n`],
  ['an indent pasted from a web page', PLAIN.replace(/^ +/gm, (indent) => '\u00a0'.repeat(indent.length))],
  [
    'numbers for ids, and one item for a list',
    PLAIN.replace('["1"]', '1').replace('"1"', '1').replace('[general]', 'general'),
  ],
  ['a Markdown fence', `\`\`\`yaml\n${PLAIN.replace('name: ', 'name:\u00a0')}\`\`\`\n`],
  ['keys left empty', `examples:\ndescription:\n${PLAIN}`],
  [
    'anchors and merges',
    `x-optional: &optional { onFailure: degrade }\n${PLAIN.replaceAll('onFailure: degrade', '<<: *optional')}`,
  ],
  ['JSON', JSON.stringify(workflow, null, '\t')],
  ['what the product writes', writeWorkflow(workflow)],
])('%s read the same', (_, text) => {
  const read = readWorkflow(text);
  expect(read.problems).toEqual([]);
  expect(read.workflow).toEqual(workflow);
});

test.each([
  ['a tab', PLAIN.replace('    capability: order.refund', '\tcapability: order.refund'), 8, /Tabs/],
  ['a misspelt key', PLAIN.replace('after: [', 'afer: ['), 10, /no such key as “afer”/],
  ['a key given twice', `${PLAIN}name: Other\n`, 13, /“name” is given twice/],
  ['a missing key', PLAIN.replace('    capability: order.refund\n', ''), 7, /“capability” is missing/],
  ['an unknown policy', PLAIN.replace('degrade', 'retry'), 6, /“onFailure”.*propagate/],
  ['an unknown source', PLAIN.replace('from: value', 'from: request'), 12, /value, input, step or text/],
  ['an unknown step', PLAIN.replace('["1"]', '[two]'), 10, /“two”, which is not in the plan/],
  ['a repeated id', PLAIN.replace('id: pay', 'id: "1"'), 7, /Two steps/],
  ['a cycle', PLAIN.replace('onFailure: degrade', 'after: pay'), 6, /cycle: 1, pay/],
  ['a second document', `${PLAIN}---\n${PLAIN}`, 13, /one workflow/],
  ['a tag', PLAIN.replace('Refund', '!!js/function Refund'), 1, /tag/],
  ['an empty file', '', 1, /“name” and “steps”/],
])('%s is an error on its line', (_, text, line, message) => {
  expect(readWorkflow(text).problems[0]).toEqual({
    line,
    severity: 'error',
    message: expect.stringMatching(message),
  });
});

const levels = (make) =>
  Array.from({ length: 30 }, (_, n) => `x-${n + 1}: &a${n + 1} ${make(`*a${n}`)}`).join('\n');

test.each([
  ['lists of aliases', `x-0: &a0 [lol]\n${levels((alias) => `[${Array(9).fill(alias)}]`)}`],
  ['merges of aliases', `x-0: &a0 { k: v }\n${levels((alias) => `{ <<: [${Array(9).fill(alias)}] }`)}`],
  ['a long text used often', `x-0: &a ${'a'.repeat(50_000)}\nx-1: [${Array(50).fill('*a')}]`],
  ['an alias that holds itself', 'x-0: &a [*a]'],
  ['deep nesting', `x-0: ${'['.repeat(20_000)}${']'.repeat(20_000)}`],
  ['a text over the limit', `# ${'a'.repeat(100_000)}`],
])('%s are refused', (_, text) => {
  const { workflow: read, problems } = readWorkflow(`${PLAIN}${text}`);
  expect(read).toBeNull();
  expect(problems[0].message).toMatch(/too much|at most/);
});
