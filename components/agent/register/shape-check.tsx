import { useState, type ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Segmented } from '@/components/ui/segmented';

const QUESTIONS = {
  judges: 'Does it use judgement, so that one input can rightly get different answers?',
  fails: 'Can it fail while the things around it keep working?',
  deploys: 'Is it deployed on its own schedule?',
  trusted: 'Does it earn trust on its own, with its own owner and permissions?',
};
type Answers = Partial<Record<keyof typeof QUESTIONS, string>>;

const YES_OR_NO = [
  { value: 'yes', label: 'Yes' },
  { value: 'no', label: 'No' },
];

function verdictOn({ judges, fails, deploys, trusted }: Answers): [string, string] {
  const standsAlone = [fails, deploys, trusted].every((answer) => answer === 'yes');
  if (judges === 'yes') {
    return standsAlone
      ? ['Make it an agent', 'It judges, and it fails, deploys and earns trust independently.']
      : [
          'Make it a skill of an existing agent',
          'It judges, but does not stand alone. A separate agent would add a call and an owner for nothing.',
        ];
  }
  return standsAlone
    ? [
        'Keep it a service',
        'It stands alone but follows fixed rules. Let an agent call it, or offer it as a tool.',
      ]
    : [
        'Make it a tool',
        'It is one typed, predictable operation. A tool is quicker, cheaper and easier to check.',
      ];
}

export function ShapeCheck(): ReactNode {
  const [answers, setAnswers] = useState<Answers>({});
  const given: Record<string, string | undefined> = answers;
  const verdict = Object.keys(QUESTIONS).every((key) => given[key]) && verdictOn(answers);
  return (
    <Card
      title="Should it be an agent, a tool or a service?"
      description="Optional. The answers are not kept."
    >
      <div className="grid gap-2">
        {Object.entries(QUESTIONS).map(([key, question]) => (
          <div key={key} className="grid grid-cols-[1fr_auto] items-center gap-4">
            {question}
            <Segmented
              label={question}
              options={YES_OR_NO}
              value={given[key] ?? ''}
              onChange={(answer) => setAnswers({ ...answers, [key]: answer })}
            />
          </div>
        ))}
        <div aria-live="polite" className="empty:hidden">
          {verdict && (
            <Callout tone="accent" title={verdict[0]}>
              {verdict[1]}
            </Callout>
          )}
        </div>
      </div>
    </Card>
  );
}
