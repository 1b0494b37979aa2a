import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { useQueueOptions } from '@/components/client/use-queues';
import { Button } from '@/components/ui/button';
import { Checkbox, Field, Input, Select, Textarea } from '@/components/ui/field';
import { optionsOf } from '@/components/ui/options';
import { PRIORITIES } from '@/server/domain/review';
import {
  MAX_APPROVERS,
  RULE_VARIABLES,
  routingRuleSchema,
  type ReviewRules,
  type RoutingRule,
} from '@/server/domain/review-rules';
import { ListField, PercentField } from './inputs';
import { Part } from './long-form';
import { Repeated, type RowControl } from './repeated';

type Named = ReviewRules['eligibility'][number];

const UNNAMED = { name: '', when: '' };
const APPROVERS = Array.from({ length: MAX_APPROVERS }, (_, index) => ({
  value: String(index + 1),
  label: String(index + 1),
}));
const RULE_BOX = 'grid grid-cols-1 gap-3 rounded-lg border p-3';

export function RuleFields({
  rules,
  onChange,
}: {
  rules: ReviewRules;
  onChange: (changes: Partial<ReviewRules>) => void;
}): ReactNode {
  const blank = {
    ...routingRuleSchema.parse({ name: 'New', when: 'true' }),
    ...UNNAMED,
    queue: rules.defaultQueue,
  };
  return (
    <>
      <Part title="Defaults" about="For referrals, and for actions that no rule routes.">
        <div className="grid gap-4 sm:grid-cols-2">
          <QueueField
            label="Default queue"
            value={rules.defaultQueue}
            onChange={(defaultQueue) => onChange({ defaultQueue })}
          />
          <PercentField
            label="Review tier 2 under"
            hint="The confidence of the steps that the action rests on."
            value={rules.minConfidence}
            onChange={(minConfidence) => onChange({ minConfidence })}
          />
        </div>
      </Part>
      <Part
        title="Routing rules"
        about={
          <>
            <p>
              The first rule that matches an action routes it. A rule that errors sends the action to review.
            </p>
            <Variables />
          </>
        }
      >
        <Repeated
          noun="routing rule"
          max={50}
          rows={rules.routing}
          blank={blank}
          onChange={(routing) => onChange({ routing })}
        >
          {(rule, row) => <RoutingFields rule={rule} row={row} />}
        </Repeated>
      </Part>
      <Part
        title="Eligibility rules"
        about="An action that matches one runs with no reviewer, even at tier 3. The evidence names the rule that cleared it."
      >
        <Repeated
          noun="eligibility rule"
          max={50}
          rows={rules.eligibility}
          blank={UNNAMED}
          onChange={(eligibility) => onChange({ eligibility })}
        >
          {(rule, row) => (
            <div className={RULE_BOX}>
              <Condition
                rule={rule}
                onChange={row.set}
                example='skill == "order.refund" && args.amountUsd <= 10'
                actions={row.removeButton}
              />
            </div>
          )}
        </Repeated>
      </Part>
    </>
  );
}

function Variables(): ReactNode {
  return (
    <details className="mt-2">
      <summary className="leading-6 text-accent">What a condition can read</summary>
      <dl className="grid gap-1.5">
        {Object.entries(RULE_VARIABLES).map(([name, [type, meaning]]) => (
          <div key={name}>
            <dt>
              <code className="text-ink">{name}</code> ({type})
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}

function QueueField({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (key: string) => void;
}): ReactNode {
  const queues = useQueueOptions();
  // An imported file may name a queue that does not exist, and a lead does not see every queue.
  const options = queues.some((queue) => queue.value === value)
    ? queues
    : [...queues, { value, label: value }];
  return (
    <Field label={label}>
      <Select value={value} options={options} onChange={onChange} />
    </Field>
  );
}

function Condition({
  rule,
  onChange,
  example,
  actions,
}: {
  rule: Named;
  onChange: (changes: Partial<Named>) => void;
  example: string;
  actions: ReactNode;
}): ReactNode {
  return (
    <>
      <div className="flex items-end gap-1">
        <Field label="Name" className="mr-1 flex-1">
          <Input
            required
            maxLength={100}
            value={rule.name}
            onChange={({ target }) => onChange({ name: target.value })}
          />
        </Field>
        {actions}
      </div>
      <Field label="Condition (CEL)">
        <Textarea
          required
          rows={1}
          maxLength={2000}
          spellCheck={false}
          autoCapitalize="off"
          placeholder={example}
          className="field-sizing-content resize-none font-mono"
          value={rule.when}
          onChange={({ target }) => onChange({ when: target.value })}
        />
      </Field>
    </>
  );
}

function RoutingFields({ rule, row }: { rule: RoutingRule; row: RowControl<RoutingRule> }): ReactNode {
  const actions = (
    <>
      <Button
        variant="ghost"
        icon={<ArrowUp />}
        aria-label="Move up"
        disabledReason={!row.up && 'It is first.'}
        onClick={() => row.up?.()}
      />
      <Button
        variant="ghost"
        icon={<ArrowDown />}
        aria-label="Move down"
        disabledReason={!row.down && 'It is last.'}
        onClick={() => row.down?.()}
      />
      {row.removeButton}
    </>
  );
  return (
    <div className={RULE_BOX}>
      <Condition
        rule={rule}
        onChange={row.set}
        example="has(args.amountUsd) && args.amountUsd > 500"
        actions={actions}
      />
      <div className="grid grid-cols-2 gap-3 md:grid-cols-[2fr_1fr_1fr_2fr]">
        <QueueField label="Queue" value={rule.queue} onChange={(queue) => row.set({ queue })} />
        <Field label="Priority">
          <Select
            value={rule.priority}
            options={optionsOf(PRIORITIES)}
            onChange={(priority) => row.set({ priority })}
          />
        </Field>
        <Field label="Approvers">
          <Select
            value={String(rule.approvers)}
            options={APPROVERS}
            onChange={(count) => row.set({ approvers: Number(count) })}
          />
        </Field>
        <ListField
          label="Reviewer skills"
          placeholder="Any reviewer"
          value={rule.skills}
          onChange={(skills) => row.set({ skills })}
        />
      </div>
      <div className="grid gap-3 md:grid-cols-2">
        <PercentField
          label="Check afterwards"
          hint="Of matching actions that ran with no review."
          value={rule.sampleRate}
          onChange={(sampleRate) => row.set({ sampleRate })}
        />
        <Checkbox
          className="md:mt-6"
          label="Always hold for review"
          hint="Whatever the tier, and over any eligibility rule."
          checked={rule.hold}
          onChange={(hold) => row.set({ hold })}
        />
      </div>
    </div>
  );
}
