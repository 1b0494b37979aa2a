import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import type { Stop } from '@/server/domain/stop-switch';
import { SCOPES, SCOPE_KEYS } from './scopes';

export function SwitchBoard({ onStop }: { onStop: (stop: Stop) => void }): ReactNode {
  return (
    <Card title="Switches" description="Each shows what it will affect before it is set, and can be lifted.">
      <div className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
        {SCOPE_KEYS.map((scope) => (
          <button
            key={scope}
            type="button"
            className="grid content-start gap-0.5 rounded-lg border px-3 py-2.5 text-left hover:border-line-strong hover:bg-subtle"
            onClick={() => onStop({ scope, targetId: null })}
          >
            <span className={scope === 'everything' ? 'font-medium text-danger' : 'font-medium'}>
              {SCOPES[scope].action}
            </span>
            <span className="text-xs text-muted">{SCOPES[scope].does}</span>
          </button>
        ))}
      </div>
    </Card>
  );
}
