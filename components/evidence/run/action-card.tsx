import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { Badge, TierBadge } from '@/components/ui/badge';
import { Card, Fact, Facts } from '@/components/ui/card';
import { formatDuration } from '@/components/ui/format';
import { Time } from '@/components/ui/time';
import { Sources, Values } from './values';

type Action = Outputs['evidence']['run']['actions'][number];

function Vote({
  vote,
  action,
  absent,
}: {
  vote: Action['votes'][number];
  action: Action;
  absent: ReactNode;
}): ReactNode {
  const { who, did, roles, at, tookMs, note, shown } = vote;
  return (
    <section aria-label={`What ${who} was shown`} className="grid grid-cols-1 gap-2 border-t p-4">
      <div>
        <h3 className="font-semibold wrap-anywhere">What {who} was shown</h3>
        <p className="text-xs text-muted">
          With the {roles.length === 1 ? 'role' : 'roles'} {roles.join(' and ')}, they {did} on{' '}
          <Time at={at} seconds />
          {tookMs !== null && `, after ${formatDuration(tookMs)} on the item`}.
        </p>
      </div>
      {shown ? (
        <Facts className="max-md:grid-cols-1">
          <Fact label="Why it waited">{shown.why}</Fact>
          <Fact label="Request">
            <span className="written">{shown.requestText}</span>
          </Fact>
          {shown.call && (
            <Fact label="Arguments">
              <Values value={shown.call.input} schema={action.inputSchema} />
            </Fact>
          )}
          {shown.call?.basis.map(({ skillName, result }, index) => (
            <Fact key={index} label={skillName}>
              <Values value={result} withText />
              <Sources sources={result.sources} />
            </Fact>
          ))}
          {shown.related.map((other, index) => (
            <Fact key={index} label="Related action">
              {other.skillName}, {other.status}, <Time at={other.at} />{' '}
              {other.duplicate && <Badge tone="warn">Duplicate</Badge>}
            </Fact>
          ))}
          {shown.thread.map(({ id, authorName, text }) => (
            <Fact key={id} label={`${authorName} wrote`}>
              <span className="written">{text}</span>
            </Fact>
          ))}
          {note && (
            <Fact label="Their note">
              <span className="written">{note}</span>
            </Fact>
          )}
        </Facts>
      ) : (
        absent
      )}
    </section>
  );
}

/** `absent` says why content that is null is not shown. */
export function ActionCard({ action, absent }: { action: Action; absent: ReactNode }): ReactNode {
  const { name, tier, authority, outcome, at, input, proposed, result, inputSchema, sources, contract } =
    action;
  return (
    <Card
      flush
      title={name}
      description={`${action.agentName} ${action.version}`}
      actions={<TierBadge tier={tier} />}
    >
      <Facts className="p-4 max-md:grid-cols-1">
        <Fact label="Authority">
          <span className="font-medium">{authority}</span>
        </Fact>
        <Fact label="Outcome">
          {outcome}, <Time at={at} seconds />
        </Fact>
        <Fact label="Arguments">{input ? <Values value={input} schema={inputSchema} /> : absent}</Fact>
        {proposed && (
          <Fact label="First proposed">
            <Values value={proposed} schema={inputSchema} />
          </Fact>
        )}
        {result && (
          <Fact label="Result">
            <Values value={result} withText />
          </Fact>
        )}
        {sources.length > 0 && (
          <Fact label="Rested on">
            <Sources sources={sources} />
          </Fact>
        )}
        {contract && (
          <Fact label="Contract">
            <code title={contract} className="text-xs">
              {contract.slice(0, 16)}
            </code>
          </Fact>
        )}
      </Facts>
      {action.votes.map((vote, index) => (
        <Vote key={index} vote={vote} action={action} absent={absent} />
      ))}
    </Card>
  );
}
