import {
  ArrowUpRight,
  Check,
  Ellipsis,
  LogOut,
  MessageCircleQuestion,
  Pencil,
  Reply,
  RotateCw,
  UserRoundPlus,
  X,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useCan } from '@/components/client/viewer';
import { Button, type ButtonProps } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';
import { useShortcut } from '@/components/ui/use-shortcut';
import type { Action } from '@/server/domain/review';
import { EditForm } from './edit-form';
import { ReassignForm, RerunForm, WordsForm } from './other-forms';
import type { FormProps } from './panel';
import { RejectForm } from './reject-form';

type Intent = Action | 'ask' | 'escalate' | 'reassign';

const LOOKS: Record<Exclude<Intent, 'reassign'>, { label: string; shortcut: string; icon: ReactNode }> = {
  approve: { label: 'Approve', shortcut: 'a', icon: <Check /> },
  edit: { label: 'Edit', shortcut: 'e', icon: <Pencil /> },
  reject: { label: 'Reject', shortcut: 'r', icon: <X /> },
  happened: { label: 'It happened', shortcut: 'a', icon: <Check /> },
  did_not_happen: { label: 'It did not happen', shortcut: 'r', icon: <X /> },
  answer: { label: 'Answer', shortcut: 'a', icon: <Reply /> },
  rerun: { label: 'Run again', shortcut: 'e', icon: <RotateCw /> },
  close: { label: 'Close', shortcut: 'r', icon: <X /> },
  ask: { label: 'Ask the requester', shortcut: 'q', icon: <MessageCircleQuestion /> },
  escalate: { label: 'Escalate', shortcut: 's', icon: <ArrowUpRight /> },
};
const AFTERWARDS: Partial<Record<Intent, string>> = { approve: 'It was right', reject: 'It was wrong' };

interface Props extends Omit<FormProps, 'onClose'> {
  /** False for a moment after the item appears. */
  ready: boolean;
  onRelease: () => void;
  /** Called when a form closes, which would otherwise drop the focus. */
  onRefocus: () => void;
}

export function DecisionBar({ ready, onRelease, onRefocus, ...shared }: Props): ReactNode {
  const { item, busy, onMove } = shared;
  const [intent, setIntent] = useState<Exclude<Intent, 'approve'> | null>(null);
  const leads = useCan('queues.manage');
  if (intent) {
    const form = {
      ...shared,
      onClose() {
        setIntent(null);
        onRefocus();
      },
    };
    if (intent === 'edit') return item.call && <EditForm key={item.revision} {...form} call={item.call} />;
    if (intent === 'reject') return <RejectForm {...form} />;
    if (intent === 'rerun') return <RerunForm {...form} />;
    if (intent === 'reassign') return <ReassignForm {...form} />;
    return <WordsForm {...form} kind={intent} />;
  }

  const act = (chosen: Intent): void =>
    chosen === 'approve' ? onMove({ type: 'decide', choice: { action: chosen } }) : setIntent(chosen);
  const disabledReason = item.blocked ?? ((busy || !ready) && 'One moment…');
  const buttonOf = (chosen: keyof typeof LOOKS, props: ButtonProps): ReactNode => (
    <KeyedButton
      key={chosen}
      {...props}
      {...LOOKS[chosen]}
      label={(item.kind === 'sample' && AFTERWARDS[chosen]) || LOOKS[chosen].label}
      disabledReason={((chosen === 'approve' || chosen === 'edit') && item.stopProblem) || disabledReason}
      onAct={() => act(chosen)}
    />
  );
  const challenges = ['ask', 'escalate'] as const;
  return (
    <div
      role="group"
      aria-label="Decision"
      className="@container flex min-h-14 shrink-0 flex-wrap items-center gap-2 border-t px-4 py-2 max-md:min-h-16 md:px-6"
    >
      {item.actions.map((action, index) =>
        buttonOf(action, {
          // Neither answer to an unknown outcome is the usual one.
          variant: index === 0 && action !== 'happened' ? 'primary' : 'secondary',
          className: 'transition-opacity max-md:h-10 max-md:flex-auto max-md:px-2',
        }),
      )}
      <span className="flex-1 max-md:hidden" />
      {challenges.map((chosen) =>
        buttonOf(chosen, { variant: 'ghost', className: 'transition-opacity @max-2xl:hidden' }),
      )}
      {(!item.blocked || leads) && (
        <Menu
          trigger={
            <Button
              variant="ghost"
              icon={<Ellipsis />}
              aria-label="More actions"
              className="max-md:size-10"
            />
          }
        >
          {!item.blocked &&
            challenges.map((chosen) => (
              <MenuItem key={chosen} icon={LOOKS[chosen].icon} onSelect={() => act(chosen)}>
                {LOOKS[chosen].label}
              </MenuItem>
            ))}
          <MenuItem icon={<UserRoundPlus />} onSelect={() => act('reassign')}>
            Reassign
          </MenuItem>
          {!item.blocked && (
            <MenuItem icon={<LogOut />} onSelect={onRelease}>
              Release to the queue
            </MenuItem>
          )}
        </Menu>
      )}
    </div>
  );
}

function KeyedButton({
  label,
  onAct,
  ...button
}: ButtonProps & { label: string; shortcut: string; onAct: () => void }): ReactNode {
  useShortcut(button.shortcut, label, onAct, { enabled: !button.disabledReason });
  return (
    <Button {...button} onClick={onAct}>
      {label}
    </Button>
  );
}
