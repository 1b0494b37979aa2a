import { useMutation } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card, Fact, Facts } from '@/components/ui/card';
import { Checkbox, Field, Textarea } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { Link } from '@/components/ui/link';
import { toast } from '@/components/ui/toast';
import { AudienceFields, audienceOf } from '../fields/audience';
import { draftOf, firstDraftOf, TermsFields, termsOf, type TermsDraft } from '../fields/terms';
import { describeProtocol } from '../protocol';
import { Sentences } from '../sentences';
import type { Agent, CardSource, Inspection } from '../types';

interface Props {
  source: CardSource;
  inspection: Inspection;
  /** The agent that the card updates. */
  existing?: Agent;
  onBack: () => void;
}

function Summary({ source, inspection: { card, warnings }, existing }: Omit<Props, 'onBack'>): ReactNode {
  const lacksCredential = card.security.length > 0 && !source.credential && !existing?.credentials.length;
  return (
    <Card title={card.name} description={card.description}>
      <div className="grid gap-3">
        <Facts>
          <Fact label="Version">{card.version}</Fact>
          <Fact label="Endpoint">{source.endpoint ?? card.endpoint}</Fact>
          <Fact label="Protocol">{describeProtocol(card)}</Fact>
          <Fact label="Signature">
            {card.signedBy ? `Verified with the pinned key “${card.signedBy.kid}”` : 'None verified'}
          </Fact>
        </Facts>
        {existing && (
          <Callout tone="accent">
            This updates{' '}
            <Link className="link" href={`/catalog/${existing.id}`}>
              {existing.name}
            </Link>
            , which is already registered.
          </Callout>
        )}
        <Sentences
          tone="warn"
          items={
            lacksCredential
              ? [
                  ...warnings,
                  `The card asks for a credential (${card.security.join(', ')}), and you have given none.`,
                ]
              : warnings
          }
        />
      </div>
    </Card>
  );
}

function Similar({ similar }: Pick<Inspection['notes'][number], 'similar'>): ReactNode {
  if (similar.length === 0) return null;
  return (
    <Callout tone="accent" title="Something like this is already registered">
      <ul>
        {similar.map(({ capabilityId, agentId, agentName, name, interchangeable }) => (
          <li key={capabilityId}>
            <Link className="link" href={`/catalog/${agentId}`} target="_blank">
              {agentName}
            </Link>
            : {name}
            {interchangeable && '. The two will share traffic.'}
          </li>
        ))}
      </ul>
    </Callout>
  );
}

export function TermsForm({ source, inspection, existing, onBack }: Props): ReactNode {
  const { card, notes } = inspection;
  const router = useRouter();
  const earlier = existing?.versions.find(({ version }) => version === card.version) ?? existing?.versions[0];
  const [skills, setSkills] = useState(() =>
    card.skills.map((skill, index) => {
      const known = earlier?.skills.find(({ key }) => key === skill.id);
      return { ...skill, note: notes[index], draft: known ? draftOf(known) : firstDraftOf(skill.claims) };
    }),
  );
  const register = useMutation(
    trpc.agents.register.mutationOptions({
      meta: { inlineError: true },
      gcTime: 0,
      onSuccess({ id, warnings }) {
        toast(`${card.name} is ready for the next request.`);
        for (const warning of warnings.filter((one) => !inspection.warnings.includes(one)))
          toast(warning, 'warn');
        router.push(`/catalog/${id}`);
      },
    }),
  );
  /** With no id, for every skill. */
  const setDraft = (draft: TermsDraft, id?: string): void =>
    setSkills(skills.map((skill) => (id === undefined || skill.id === id ? { ...skill, draft } : skill)));

  return (
    <Form
      className="grid-cols-1"
      error={register.error}
      onSubmit={(form) =>
        register.mutate({
          ...source,
          ...audienceOf(form),
          skills: Object.fromEntries(skills.map(({ id, draft }) => [id, termsOf(draft)])),
          instances: textOf(form, 'instances').split(/\s+/).filter(Boolean),
          serverless: form.has('serverless'),
        })
      }
    >
      <Summary source={source} inspection={inspection} existing={existing} />
      {skills.map(({ id, name, description, inputSchema, outputSchema, claims, note, draft }, index) => (
        <Card
          key={id}
          title={name}
          description={description}
          actions={<Badge>{inputSchema || outputSchema ? 'Has a contract' : 'Plain text'}</Badge>}
        >
          <div className="grid gap-3">
            <TermsFields draft={draft} claims={claims} onChange={(next) => setDraft(next, id)} />
            {index === 0 && skills.length > 1 && (
              <Button
                size="sm"
                className="justify-self-start"
                disabledReason={!draft.tier && 'Choose a tier first.'}
                onClick={() => setDraft(draft)}
              >
                Use these terms for every skill
              </Button>
            )}
            <Sentences title="To be found more often" items={note?.advice ?? []} />
            <Similar similar={note?.similar ?? []} />
          </div>
        </Card>
      ))}
      <Card title="Who may use it" description="With nothing ticked, everyone may.">
        <div className="grid gap-4">
          <AudienceFields agent={existing} />
        </div>
      </Card>
      <Card title="Instances">
        <div className="grid gap-3">
          <Field label="More endpoints" optional hint="One a line. Each must serve this same version.">
            <Textarea name="instances" rows={2} spellCheck={false} />
          </Field>
          <Checkbox
            name="serverless"
            label="Serverless"
            hint="It is not probed, because a probe would wake it."
            defaultChecked={earlier?.instances[0]?.serverless}
          />
        </div>
      </Card>
      <div className="order-last flex justify-end gap-2">
        <Button onClick={onBack}>Back</Button>
        <Button type="submit" variant="primary" busy={register.isPending || register.isSuccess}>
          {existing ? 'Update agent' : 'Register agent'}
        </Button>
      </div>
    </Form>
  );
}
