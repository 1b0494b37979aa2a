import { useInfiniteQuery, useMutation } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Badge, TierBadge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Fieldset, Textarea } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { countOf } from '@/components/ui/format';
import { itemsOf } from '@/components/ui/keyset-list';
import { Link } from '@/components/ui/link';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { FINDINGS, findingSchema } from '@/server/domain/release';
import { MAX_NOTE_LENGTH } from '@/server/domain/review';
import { ProcedureDialog } from './procedure-dialog';
import { closing } from './standing';

type Effect = Outputs['releases']['effects']['items'][number];

/** As many as one sign-off takes. */
const MOST_AT_ONCE = 200;

function SignOffDialog({ ids, onClose }: { ids: string[]; onClose: () => void }): ReactNode {
  const signOff = useMutation(trpc.releases.signOff.mutationOptions(closing(onClose)));
  return (
    <FormDialog
      title={`Sign off ${countOf(ids.length, 'effect')}`}
      description="This goes into each run’s evidence in your name, and cannot be changed."
      submitLabel="Sign off"
      mutation={signOff}
      onClose={onClose}
      onSubmit={(form) =>
        signOff.mutate({
          ids,
          finding: findingSchema.parse(textOf(form, 'finding')),
          note: textOf(form, 'note').trim() || undefined,
        })
      }
    >
      <Fieldset legend="What you found">
        {findingSchema.options.map((finding) => (
          <Checkbox
            key={finding}
            type="radio"
            name="finding"
            value={finding}
            label={FINDINGS[finding]}
            required
          />
        ))}
      </Fieldset>
      <Field label="Note" optional>
        <Textarea name="note" maxLength={MAX_NOTE_LENGTH} />
      </Field>
    </FormDialog>
  );
}

function Row({ effect, action }: { effect: Effect; action: ReactNode }): ReactNode {
  const { runId, callKey, sentAt, certain, finding, signedBy, signedAt, note } = effect;
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 border-t px-4 py-2">
      <div className="min-w-0 flex-1 basis-56">
        <Link className="link font-medium" href={`/runs/${runId}`}>
          Sent <Time at={sentAt} seconds />
        </Link>
        <p className="text-xs text-muted wrap-anywhere">Message id {callKey}</p>
        {note && <p className="written text-xs">{note}</p>}
      </div>
      {!certain && <Badge tone="warn">May not have happened</Badge>}
      {finding && signedAt ? (
        <p className="text-muted">
          <span className="text-ink">{FINDINGS[finding]}.</span> {signedBy}, <Time at={signedAt} relative />
        </p>
      ) : (
        action
      )}
    </li>
  );
}

/** The effects of one skill or tool, under its procedure. */
function Group({ first, effects }: { first: Effect; effects: Effect[] }): ReactNode {
  const mayManage = useCan('releases.manage');
  const [signing, setSigning] = useState<string[]>();
  const [writing, setWriting] = useState(false);
  const open = effects.flatMap(({ id, finding }) => (finding ? [] : id)).slice(0, MOST_AT_ONCE);
  return (
    <Card
      flush
      title={first.name}
      description={first.agentName}
      actions={
        <>
          <TierBadge tier={first.tier} />
          {mayManage && open.length > 1 && (
            <Button onClick={() => setSigning(open)}>Sign off these {open.length}</Button>
          )}
        </>
      }
    >
      <div className="flex flex-wrap items-start gap-3 bg-subtle px-4 py-3">
        <div className="min-w-0 flex-1 basis-56">
          <p className="text-xs font-medium text-muted">Reconciliation procedure</p>
          <p className="written">
            {first.procedure ??
              'None is on record. Ask the agent’s owner to look up each message id, and write down how.'}
          </p>
        </div>
        {mayManage && !first.toolId && (
          <Button size="sm" onClick={() => setWriting(true)}>
            {first.procedure ? 'Edit procedure' : 'Write procedure'}
          </Button>
        )}
      </div>
      <ul>
        {effects.map((effect) => (
          <Row
            key={effect.id}
            effect={effect}
            action={
              mayManage && (
                <Button size="sm" onClick={() => setSigning([effect.id])}>
                  Sign off
                </Button>
              )
            }
          />
        ))}
      </ul>
      {signing && <SignOffDialog ids={signing} onClose={() => setSigning(undefined)} />}
      {writing && (
        <ProcedureDialog
          capabilityId={first.capabilityId}
          name={first.name}
          text={first.procedure}
          onClose={() => setWriting(false)}
        />
      )}
    </Card>
  );
}

export function Effects({
  id,
  state,
  empty,
}: {
  id: string;
  state: 'open' | 'signed';
  empty: [string, string];
}): ReactNode {
  const query = useInfiniteQuery(
    trpc.releases.effects.infiniteQueryOptions(
      { id, state, limit: 100 },
      { getNextPageParam: (page) => page.nextCursor },
    ),
  );
  const items = itemsOf(query);
  const firsts = [...new Map(items.map((effect) => [effect.capabilityId, effect])).values()];
  return (
    <Loaded query={query}>
      {() => (
        <div className="grid grid-cols-1 gap-4">
          {items.length === 0 && (
            <EmptyState icon={<CircleCheck />} title={empty[0]}>
              {empty[1]}
            </EmptyState>
          )}
          {firsts.map((first) => (
            <Group
              key={first.capabilityId}
              first={first}
              effects={items.filter(({ capabilityId }) => capabilityId === first.capabilityId)}
            />
          ))}
          {query.hasNextPage && (
            <Button
              className="justify-self-center"
              busy={query.isFetchingNextPage}
              onClick={() => void query.fetchNextPage()}
            >
              Show more
            </Button>
          )}
        </div>
      )}
    </Loaded>
  );
}
