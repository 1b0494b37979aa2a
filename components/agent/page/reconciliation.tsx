import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { ProcedureDialog } from '@/components/releases/procedure-dialog';
import { Button } from '@/components/ui/button';
import { Fact } from '@/components/ui/card';
import type { Agent, Skill } from '../types';

/** A skill that only reads leaves nothing to reconcile. */
export function Reconciliation({ agent, skill }: { agent: Agent; skill: Skill }): ReactNode {
  const mayRead = useCan('releases.read') || agent.mayManage;
  const mayWrite = useCan('releases.manage') || agent.mayManage;
  const enabled = mayRead && skill.riskTier > 1;
  const { data } = useQuery(trpc.releases.procedures.queryOptions({ id: agent.id }, { enabled }));
  const [writing, setWriting] = useState(false);
  if (!enabled || !data) return null;
  const text = data.items.find((one) => one.skill === skill.key)?.text ?? null;
  return (
    <Fact label="Reconciliation">
      <div className="grid justify-items-start gap-1.5">
        {text ? (
          <p className="written">{text}</p>
        ) : (
          <p className="text-muted">Nobody has written how to check a call and put it right.</p>
        )}
        {mayWrite && (
          <Button size="sm" onClick={() => setWriting(true)}>
            {text ? 'Edit procedure' : 'Write procedure'}
          </Button>
        )}
      </div>
      {writing && (
        <ProcedureDialog
          capabilityId={skill.id}
          name={skill.name}
          text={text}
          onClose={() => setWriting(false)}
        />
      )}
    </Fact>
  );
}
