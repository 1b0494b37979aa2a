import { formatUsd } from '../../domain/money';
import type { Sheet, SheetStep } from './sheet';

const ON_FAILURE: Record<SheetStep['onFailure'], string> = {
  propagate: 'The run ends with the step’s reason',
  degrade: 'A read is done without, and an action is referred to a person',
  proceed: 'A read is done without, and later steps are told what they lack',
};

/** Names come from agents' cards, so they must stay text in a page and in a table's cell. */
const plain = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\\`*[\]<>|&~#]|^[-+]|(?<![\p{L}\p{N}])_/gu, '\\$&');

function table(headings: string[], rows: (string | number)[][]): string {
  const cells = [headings, ...rows].map((row) => row.map((cell) => plain(String(cell))));
  const widths = headings.map((_, column) => Math.max(3, ...cells.map((row) => row[column]?.length ?? 0)));
  cells.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  return cells
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n');
}

const needsApproval = ({ agents }: SheetStep): boolean => agents.some(({ tier }) => tier === 3);

function callGraph(steps: SheetStep[]): string {
  const nodeOf = (id: string): string => `s${steps.findIndex((step) => step.id === id)}`;
  const label = (text: string): string =>
    text.replace(/[^\p{L}\p{N} ._:-]/gu, (sign) => `#${sign.codePointAt(0)};`);
  const lines = steps.flatMap((step) => {
    const { id, capability, after, checks } = step;
    const arrow = needsApproval(step) ? '-- approval -->' : '-->';
    const isLast = !checks && !steps.some((later) => !later.checks && later.after.includes(id));
    return [
      `${nodeOf(id)}["${label(id)}<br>${label(capability)}"]`,
      ...(after.length > 0 ? after.map(nodeOf) : ['request']).map((from) => `${from} ${arrow} ${nodeOf(id)}`),
      ...(isLast ? [`${nodeOf(id)} --> answer`] : []),
    ];
  });
  const all = ['request([Request])', 'answer([Answer])', ...lines];
  return ['```mermaid', 'flowchart LR', ...all.map((line) => `  ${line}`), '```'].join('\n');
}

function agentRows({ id, capability, agents }: SheetStep): (string | number)[][] {
  if (agents.length === 0) return [[id, capability, 'Nobody offers it now', '', '', '', '']];
  return agents.map(({ name, kind, version, tier, priceUsd, timeoutMs, dataDomains }) => [
    id,
    capability,
    `${name} ${version}${kind === 'tool' ? ' (tool)' : ''}`,
    tier,
    priceUsd === null ? 'Unknown' : formatUsd(priceUsd),
    `${timeoutMs / 1000} s`,
    dataDomains.join(', '),
  ]);
}

function contractRows({ id, after, inputs, outputs }: SheetStep): string[][] {
  const shown = ({ name, type, required }: SheetStep['outputs'][number]): string =>
    `${name}: ${type}${required ? '' : ', optional'}`;
  const text =
    after.length > 0 ? `its instruction, and the results of ${after.join(', ')}` : 'its instruction';
  return [
    ...(inputs.length > 0
      ? inputs.map((field) => [id, 'Takes', shown(field), field.from])
      : [[id, 'Takes', 'Text', text]]),
    ...(outputs.length > 0 ? outputs.map(shown) : ['Text']).map((field) => [id, 'Gives', field, '']),
  ];
}

function failureRow(step: SheetStep): (string | number)[] {
  const { id, agents, onFailure, maxAttempts, fallbackOrder } = step;
  const unclear = agents.every(({ idempotent }) => idempotent) ? 'Sent again' : 'A person is asked';
  return [
    id,
    maxAttempts ?? 'By priority mode',
    fallbackOrder.join(', then ') || (agents.length > 1 ? 'Any other agent' : 'None'),
    `${onFailure}: ${ON_FAILURE[onFailure]}`,
    agents.length > 0 ? unclear : '',
  ];
}

export function sheetText({ key, version, name, description, useCases, steps }: Sheet): string {
  return [
    `# ${plain(name)}`,
    plain(description),
    `Workflow \`${key}\`, version ${version}. Use cases: ${useCases.join(', ') || 'none, so it is a draft'}.`,
    '## Call graph',
    callGraph(steps),
    steps.some(needsApproval)
      ? 'A tier 3 step waits for a person, unless an eligibility rule of the use case clears it.'
      : '',
    '## Agents',
    table(['Step', 'Skill', 'Served by', 'Tier', 'Price', 'Time-out', 'Data'], steps.flatMap(agentRows)),
    '## Handoff contracts',
    table(['Step', 'Way', 'Field', 'From'], steps.flatMap(contractRows)),
    '## Failure policies',
    table(
      ['Step', 'Attempts', 'Fallback', 'When they all fail', 'When the outcome is unclear'],
      steps.map(failureRow),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}
