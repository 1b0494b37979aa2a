import type { ReactNode } from 'react';
import { useUseCaseOptions } from '@/components/client/use-use-cases';

type Entry = [example: string, meaning: string];

// prettier-ignore
const STEP: Entry[] = [
  ['id: order', 'The name by which other steps know it.'],
  ['capability: order.lookup', 'One of the ids under Skills.'],
  ['after: [order]', 'The steps that must finish first. Steps with no order between them run side by side.'],
  ['instruction: Keep it short', 'Sent to the agent with the request.'],
  ['onFailure: propagate', 'Retries, and then ends the run. With degrade it tries every recovery and goes on without the step. With proceed it tries once and goes on.'],
  ['maxAttempts: 3', 'From 1 to 5.'],
  ['timeoutMs: 5000', 'Shortens the skill’s own time-out.'],
  ['checks: true', 'It judges earlier work, so its verdict is never the answer.'],
  ['constraints: { minSuccessRate: 0.9, maxLatencyMs: 5000 }', 'Only agents with such a record may serve it.'],
  ['constraints: { fallbackOrder: [First agent, Second agent] }', 'Only these agents, in this order.'],
];

// prettier-ignore
const WIRES: Entry[] = [
  ['inputs:', 'Only for an argument that cannot be taken by its name from the steps in “after” or from the request.'],
  ['  amount: { from: value, value: 5 }', 'A fixed value.'],
  ['  amount: { from: step, step: order, path: total }', 'A field that an earlier step gives.'],
  ['  amount: { from: input, path: amount }', 'A field of the input that an API caller sends.'],
  ['  findings: { from: text, steps: [order] }', 'The text of earlier steps, joined.'],
];

function Entries({ title, entries }: { title: string; entries: Entry[] }): ReactNode {
  return (
    <section className="grid grid-cols-1 gap-2">
      <h2 className="font-semibold">{title}</h2>
      <dl className="grid grid-cols-1 gap-2 text-xs">
        {entries.map(([example, meaning]) => (
          <div key={example}>
            <dt className="written font-mono">{example}</dt>
            <dd className="text-muted">{meaning}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

/** Every key of a workflow, by example. */
export function Format(): ReactNode {
  const useCases = useUseCaseOptions().map(({ value }) => value);
  const workflow: Entry[] = [
    ['name: Order report', 'Shown in Ask, and read when requests are matched.'],
    ['description: Where an order stands', 'Likewise, and optional.'],
    [`useCases: [${useCases.join(', ')}]`, 'Those whose runs may use it. With none, it is a draft.'],
    ['examples: [Report on order 1002]', 'Requests that it is for. With none, it runs only when named.'],
  ];
  return (
    <div className="grid grid-cols-1 gap-5 p-4">
      <Entries title="The workflow" entries={workflow} />
      <Entries title="Each of its steps" entries={STEP} />
      <Entries title="A step’s arguments" entries={WIRES} />
    </div>
  );
}
