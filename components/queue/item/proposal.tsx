import type { ReactNode } from 'react';
import { Arguments } from '@/components/ui/arguments';
import { formatPercent } from '@/components/ui/format';
import { formatUsd } from '@/server/domain/money';
import type { Call, Item } from '../types';
import { changesOf } from './changes';
import { Diff } from './diff';
import { BOX, Section } from './section';

/** What was asked, and exactly what would be done about it. */
export function Proposal({ item }: { item: Item }): ReactNode {
  const { call } = item;
  const past = item.kind === 'sample' || item.kind === 'unknown_outcome';
  return (
    <>
      <Section title="Request">
        <div className="border-l-2 border-line-strong pl-3">
          <p className="written text-base">{item.requestText}</p>
          <p className="text-xs text-muted wrap-anywhere">
            {[item.requesterName, item.teamName].filter(Boolean).join(' · ')}
          </p>
        </div>
      </Section>
      {call && (
        <Section title={past ? 'Action sent' : 'Proposed action'}>
          <Action call={call} requestText={item.requestText} />
        </Section>
      )}
      {call?.proposed && (
        <Section title="Changed by a reviewer">
          <Diff changes={changesOf(call.proposed, call.input, call.inputSchema)} />
        </Section>
      )}
    </>
  );
}

function Action({ call, requestText }: { call: Call; requestText: string }): ReactNode {
  const { text, data } = call.input;
  const facts = [
    `${call.agentName} ${call.version}`,
    call.priceUsd !== null && `${formatUsd(call.priceUsd)} a call`,
    call.confidence !== null && `${formatPercent(call.confidence)} confidence`,
  ];
  return (
    <div className={`${BOX} border-line-strong shadow-card`}>
      <div className="wrap-anywhere">
        <p className="font-semibold">{call.skillName}</p>
        <p className="text-xs text-muted">{call.skillDescription}</p>
        {call.tool?.sideEffects && <p className="written mt-1">Side effects: {call.tool.sideEffects}</p>}
      </div>
      <div className="grid grid-cols-1 gap-2.5 border-y py-2.5 [&_dd]:font-medium">
        {data && <Arguments value={data} schema={call.inputSchema} />}
        {/* The agent is sent the words too, so they are shown unless they are already on screen. */}
        {(!data || (text !== requestText && text !== call.skillName)) && (
          <div>
            <p className="text-muted">Instruction</p>
            <p className="written">{text}</p>
          </div>
        )}
      </div>
      <p className="text-xs text-muted wrap-anywhere">{facts.filter(Boolean).join(' · ')}</p>
    </div>
  );
}
