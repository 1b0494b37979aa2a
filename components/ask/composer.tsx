import { useQuery } from '@tanstack/react-query';
import { ArrowUp, ListChecks } from 'lucide-react';
import { useRef, useState, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react';
import { trpc, type Inputs, type Outputs } from '@/components/client/trpc';
import { useViewer } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Input, Select } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import { formatCount } from '@/components/ui/format';
import { useShortcut } from '@/components/ui/use-shortcut';
import { useUrlState } from '@/components/ui/use-url-state';
import { toUsd } from '@/server/domain/money';
import { MAX_REQUEST_LENGTH } from '@/server/domain/plan';
import { AttachButton, AttachedFiles } from './attachments';
import { PlanPreview } from './preview';

type Asked = Inputs['runs']['start'];

interface Sending {
  mutate: (run: Asked) => void;
  reset: () => void;
  isPending: boolean;
  error: unknown;
}

/** Files are compared as a list: their bytes are too many to compare at every key. */
function isSame({ files, ...one }: Asked, other: Asked | undefined): boolean {
  return files === other?.files && JSON.stringify(one) === JSON.stringify({ ...other, files: undefined });
}

interface Props {
  text: string;
  onChange: (text: string) => void;
  attached: ComponentProps<typeof AttachedFiles>;
  start: Sending;
  preview: Sending & { variables: Asked | undefined; data: Outputs['runs']['preview'] | undefined };
}

export function Composer({ text, onChange, attached, start, preview }: Props): ReactNode {
  const viewer = useViewer();
  const box = useRef<HTMLTextAreaElement>(null);
  const useCases = useQuery(trpc.policy.useCases.queryOptions()).data?.items ?? [];
  const workflows = useQuery(trpc.workflows.list.queryOptions()).data?.items ?? [];
  const [named, setNamed] = useUrlState('workflow');
  const [picked, setUseCase] = useState<string>();
  // A link to a workflow also picks a use case that has it.
  const having = workflows.find(({ key }) => key === named)?.useCases ?? [];
  const [usual] = viewer.useCaseKeys;
  const useCase = picked ?? having.find((key) => key === usual) ?? having[0] ?? usual;
  const offered = workflows.filter(({ useCases: keys }) => keys.includes(useCase ?? ''));
  const workflow = offered.find(({ key }) => key === named)?.key;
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

  const asked = {
    request: text,
    files: attached.files.length > 0 ? attached.files : undefined,
    useCase,
    workflow,
    budgetUsd: budget === '' ? undefined : Number(budget),
  };
  // A preview stands only for what was asked when it was made.
  const previewed = isSame(asked, preview.variables) ? preview : undefined;
  const shown = previewed?.data;

  function submit(): void {
    if (!obstacle && !start.isPending) start.mutate({ ...asked, preview: shown?.token ?? undefined });
  }
  function showPlan(): void {
    start.reset();
    if (box.current?.form?.reportValidity()) preview.mutate(asked);
  }
  function sendOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }

  return (
    <>
      <Form onSubmit={submit} error={tooLong || start.error || previewed?.error}>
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
            {offered.length > 0 && (
              <Select
                aria-label="Workflow"
                value={workflow ?? ''}
                onChange={setNamed}
                options={[
                  { value: '', label: 'Any plan' },
                  ...offered.map(({ key, name }) => ({ value: key, label: name })),
                ]}
                className="max-w-32 md:max-w-40"
              />
            )}
            <div className="ml-auto flex gap-1.5">
              <Button
                variant="ghost"
                icon={<ListChecks />}
                busy={preview.isPending}
                disabledReason={obstacle}
                onClick={showPlan}
              >
                Preview
              </Button>
              <Button
                type="submit"
                variant="primary"
                icon={<ArrowUp />}
                busy={start.isPending}
                disabledReason={obstacle}
              >
                Ask
              </Button>
            </div>
          </div>
        </div>
      </Form>
      {shown && <PlanPreview preview={shown} onRun={submit} busy={start.isPending} />}
    </>
  );
}
