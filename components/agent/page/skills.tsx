import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Badge, TierBadge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card, Fact, Facts } from '@/components/ui/card';
import { Select } from '@/components/ui/field';
import { formatDuration } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Money } from '@/components/ui/money';
import { EmptyState } from '@/components/ui/states';
import { useUrlState } from '@/components/ui/use-url-state';
import { describeClaims, ESTIMATE } from '../fields/terms';
import { Sentences } from '../sentences';
import type { Agent, Skill } from '../types';
import { Contract } from './contract';
import { Reconciliation } from './reconciliation';
import { SkillDialog } from './skill-dialog';
import { TryIt } from './try-it';
import { inService } from './versions';

function Price({ usd }: { usd: number | null }): ReactNode {
  if (usd === null) return `Unknown, so ${ESTIMATE} is reserved`;
  return usd === 0 ? 'Free' : <Money usd={usd} />;
}

function SkillCard({ agent, skill }: { agent: Agent; skill: Skill }): ReactNode {
  const [editing, setEditing] = useState(false);
  const unclassified = [
    'Nobody has set its tier, so each call counts as tier 3 and waits for a reviewer.',
    ...(skill.claims.riskTier ? [describeClaims(skill.claims)] : []),
  ];
  return (
    <Card
      title={skill.name}
      actions={
        <>
          <TierBadge tier={skill.riskTier} />
          {agent.mayManage && (
            <Button
              size="sm"
              icon={<Pencil />}
              aria-label={`Edit ${skill.name}`}
              onClick={() => setEditing(true)}
            >
              Edit
            </Button>
          )}
        </>
      }
    >
      <div className="grid grid-cols-1 gap-3">
        <p className="written">{skill.description}</p>
        <Facts>
          <Fact label="Name in plans">
            <code className="text-xs">{skill.key}</code>
          </Fact>
          <Fact label="Price a call">
            <Price usd={skill.costUsd} />
          </Fact>
          <Fact label="Calls">
            {skill.idempotent ? 'Safe to retry' : 'Never sent twice'}, with a time-out of{' '}
            {formatDuration(skill.timeoutMs)}
            {skill.delegates && '. May start child runs.'}
          </Fact>
          <Reconciliation agent={agent} skill={skill} />
          {skill.siblings.length > 0 && (
            <Fact label="Shares traffic with">
              {skill.siblings.map(({ id, name }) => (
                <Link key={id} href={`/catalog/${id}`} className="link mr-3 inline-block">
                  {name}
                </Link>
              ))}
            </Fact>
          )}
          {skill.tags.length > 0 && (
            <Fact label="Tags">
              <span className="flex flex-wrap gap-1">
                {skill.tags.map((tag) => (
                  <Badge key={tag} className="max-w-full overflow-hidden">
                    {tag}
                  </Badge>
                ))}
              </span>
            </Fact>
          )}
        </Facts>
        <Contract skill={skill} />
        {!skill.classified && <Sentences tone="warn" items={unclassified} />}
        {agent.mayManage && <Sentences title="To be found more often" items={skill.advice} />}
      </div>
      {editing && <SkillDialog agentId={agent.id} skill={skill} onClose={() => setEditing(false)} />}
    </Card>
  );
}

export function Skills({ agent }: { agent: Agent }): ReactNode {
  const versions = inService(agent);
  const [asked, setAsked] = useUrlState('version');
  const version =
    versions.find(({ id }) => id === asked) ??
    versions.find(({ status }) => status === 'active') ??
    versions[0];
  if (!version) {
    return (
      <EmptyState title="This agent is retired">
        No plan uses it, and its past runs are kept. An owner can restore it under Versions.
      </EmptyState>
    );
  }
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[3fr_2fr]">
      <div className="grid grid-cols-1 gap-4">
        {versions.length > 1 && (
          <Select
            aria-label="Version"
            className="justify-self-start"
            options={versions.map(({ id, version: label }) => ({ value: id, label: `Version ${label}` }))}
            value={version.id}
            onChange={setAsked}
          />
        )}
        {version.skills.map((skill) => (
          <SkillCard key={skill.id} agent={agent} skill={skill} />
        ))}
      </div>
      <TryIt key={version.id} agent={agent} skills={version.skills} />
    </div>
  );
}
