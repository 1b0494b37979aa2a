import { useQuery } from '@tanstack/react-query';
import { ArrowUp } from 'lucide-react';
import { useRef, useState, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react';
import { trpc, type Inputs } from '@/components/client/trpc';
import { useViewer } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Input, Select } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import { formatCount } from '@/components/ui/format';
import { useShortcut } from '@/components/ui/use-shortcut';
import { toUsd } from '@/server/domain/money';
import { MAX_REQUEST_LENGTH } from '@/server/domain/plan';
import { AttachButton, AttachedFiles } from './attachments';

interface Props {
  text: string;
  onChange: (text: string) => void;
  attached: ComponentProps<typeof AttachedFiles>;
  onSubmit: (run: Inputs['runs']['start']) => void;
  busy: boolean;
  error: unknown;
}

export function Composer({ text, onChange, attached, onSubmit, busy, error }: Props): ReactNode {
  const viewer = useViewer();
  const box = useRef<HTMLTextAreaElement>(null);
  const useCases = useQuery(trpc.policy.useCases.queryOptions()).data?.items ?? [];
  const [useCase, setUseCase] = useState(viewer.useCaseKeys[0]);
  const [budget, setBudget] = useState('');
  const limit = useCases.find(({ key }) => key === useCase)?.limits.costLimitMicros;
  const most = limit === undefined ? undefined : toUsd(limit);
  const excess = text.trim().length - MAX_REQUEST_LENGTH;
  // Refused with a reason, since `maxLength` would cut a pasted text short without a word.
  const tooLong =
    excess > 0 &&
    `The request is ${formatCount(excess)} characters over the limit of ${formatCount(MAX_REQUEST_LENGTH)}.`;
  const obstacle = tooLong || (!text.trim() && 'Type a request first.');
  useShortcut('/', 'Type a request', () => box.current?.focus());

  function submit(): void {
    if (!obstacle && !busy)
      onSubmit({
        request: text,
        files: attached.files.length > 0 ? attached.files : undefined,
        useCase,
        budgetUsd: budget === '' ? undefined : Number(budget),
      });
  }
  function sendOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }

  return (
    <Form onSubmit={submit} error={tooLong || error}>
      <div className="rounded-xl border border-line-strong bg-raised shadow-card has-[textarea:focus]:border-accent has-[textarea:focus]:ring-3 has-[textarea:focus]:ring-accent/20">
        <textarea
          ref={box}
          id="request"
          aria-label="Your request"
          placeholder="Ask in your own words…"
          autoFocus
          value={text}
          onChange={(event) => onChange(event.target.value)}
          onKeyDown={sendOnEnter}
          className="written block field-sizing-content max-h-72 min-h-13 w-full resize-none px-4 pt-3 text-[16px] outline-none md:text-base"
        />
        <AttachedFiles {...attached} />
        <div className="flex flex-wrap items-center gap-x-1.5 gap-y-2 p-2.5 md:gap-x-3">
          <AttachButton {...attached} />
          <label className="flex items-center gap-1.5 text-muted">
            <span>
              <span className="max-md:sr-only">Budget </span>$
            </span>
            <Input
              type="number"
              min={0}
              max={most}
              step="any"
              placeholder={most?.toLocaleString('en-US', {
                minimumFractionDigits: 2,
                maximumFractionDigits: 6,
              })}
              value={budget}
              onChange={(event) => setBudget(event.target.value)}
              className="w-18 md:w-20"
            />
          </label>
          {useCases.length > 1 && (
            <label className="flex items-center gap-1.5 text-muted">
              <span className="max-md:sr-only">Use case</span>
              <Select
                value={useCase}
                onChange={setUseCase}
                options={useCases.map(({ key, name }) => ({ value: key, label: name }))}
                className="max-w-26 md:max-w-48"
              />
            </label>
          )}
          <Button
            type="submit"
            variant="primary"
            icon={<ArrowUp />}
            busy={busy}
            disabledReason={obstacle}
            className="ml-auto"
          >
            Ask
          </Button>
        </div>
      </div>
    </Form>
  );
}
