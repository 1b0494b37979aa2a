import { useState, type ReactNode } from 'react';
import { useViewer } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field, Input, Select, Textarea } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { Segmented } from '@/components/ui/segmented';
import { toast } from '@/components/ui/toast';
import { MAX_CARD_BYTES } from '@/server/domain/capability';
import { decodeText } from '@/server/domain/decode-text';
import { CredentialFields, credentialOf } from '../fields/credential';
import { useOwnTeams } from '../fields/use-own-teams';
import type { CardSource } from '../types';

const WAYS = [
  { value: 'address', label: 'By address' },
  { value: 'paste', label: 'Paste or upload' },
] as const;

interface Props {
  /** A version belongs to its agent's team. */
  isVersion: boolean;
  busy: boolean;
  error: unknown;
  onSubmit: (source: CardSource) => void;
}

export function SourceForm({ isVersion, busy, error, onSubmit }: Props): ReactNode {
  const [way, setWay] = useState<(typeof WAYS)[number]['value']>('address');
  const [cardUrl, setCardUrl] = useState('');
  const [card, setCard] = useState('');
  const [teamId, setTeamId] = useState(useViewer().teamId);
  const teams = useOwnTeams();

  async function upload(file: File | undefined): Promise<void> {
    if (!file) return;
    try {
      if (file.size > MAX_CARD_BYTES)
        throw new Error(`The card is over the limit of ${MAX_CARD_BYTES / 1024} KB.`);
      setCard(decodeText(new Uint8Array(await file.arrayBuffer()), file.name));
    } catch (problem) {
      toast(problem instanceof Error ? problem.message : 'The file could not be read.', 'danger');
    }
  }

  return (
    <Card
      title="The agent’s card"
      actions={<Segmented label="How to give the card" options={WAYS} value={way} onChange={setWay} />}
    >
      <Form
        error={error}
        onSubmit={(form) =>
          onSubmit({
            ...(way === 'address' ? { cardUrl } : { card }),
            teamId,
            endpoint: textOf(form, 'endpoint') || undefined,
            credential: credentialOf(form),
          })
        }
      >
        {way === 'address' ? (
          <Field
            label="Card or agent address"
            hint="Given the agent’s address, Signalbox looks for its card under /.well-known/."
          >
            <Input
              type="url"
              required
              autoFocus
              placeholder="https://agent.example.com"
              value={cardUrl}
              onChange={(event) => setCardUrl(event.target.value)}
            />
          </Field>
        ) : (
          <>
            <Field
              label="Card, as JSON"
              hint="A pasted card is not refreshed. Register it again when it changes."
            >
              <Textarea
                required
                rows={8}
                spellCheck={false}
                className="font-mono text-xs"
                value={card}
                onChange={(event) => setCard(event.target.value)}
              />
            </Field>
            <Field label="Or choose a file">
              <Input
                type="file"
                accept=".json,application/json"
                className="py-1 file:mr-3 file:font-medium"
                onChange={(event) => void upload(event.target.files?.[0])}
              />
            </Field>
          </>
        )}
        <div className="grid gap-3 sm:grid-cols-2">
          {!isVersion && (
            <Field label="Team that owns it">
              <Select options={teams} value={teamId} onChange={setTeamId} />
            </Field>
          )}
          <Field label="Endpoint" optional hint="Only if the card names one that Signalbox cannot reach.">
            <Input name="endpoint" type="url" placeholder="As on the card" />
          </Field>
        </div>
        <CredentialFields optional />
        <Button type="submit" variant="primary" busy={busy} className="order-last justify-self-end">
          Read the card
        </Button>
      </Form>
    </Card>
  );
}
