import { Command } from 'cmdk';
import {
  Activity,
  Blocks,
  DatabaseBackup,
  LogOut,
  MessageSquareText,
  Search,
  Settings,
  Workflow,
  Wrench,
} from 'lucide-react';
import { useRouter } from 'next/navigation';
import { Dialog } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { closeSession } from '@/components/access/session';
import { useViewer } from '@/components/client/viewer';
import { CENTRED, Modal } from '@/components/ui/dialog';
import { can } from '@/server/domain/roles';
import { THEME_ICONS } from './account-menu';
import { NAVIGATION, SETTINGS } from './navigation';
import { THEMES, setTheme } from './theme';

interface Entry {
  label: string;
  icon: ReactNode;
  act: () => void;
}

const RUN_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

function useGroups(text: string): [string, Entry[]][] {
  const viewer = useViewer();
  const router = useRouter();
  const link = (label: string, icon: ReactNode, href: string): Entry => ({
    label,
    icon,
    act: () => router.push(href),
  });
  const matching = (entries: Entry[]): Entry[] =>
    entries.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
  if (RUN_ID.test(text)) return [['Go to', [link('Open this run', <Workflow />, `/runs/${text}`)]]];

  const pages = [...NAVIGATION, ...SETTINGS.slice(1).map((tab) => ({ ...tab, Icon: Settings }))]
    .filter(({ permission }) => can(viewer, permission))
    .map(({ label, Icon, href }) => link(label, <Icon />, href));
  const actions: Entry[] = [
    ...(can(viewer, 'agents.manage') ? [link('Register an agent', <Blocks />, '/catalog/new')] : []),
    ...(can(viewer, 'tools.manage') ? [link('Connect an MCP server', <Wrench />, '/tools?connect=1')] : []),
    ...(can(viewer, 'stops.manage')
      ? [
          link('Answer alerts', <Activity />, '/operations?tab=alerts'),
          link('Set a stop switch', <Activity />, '/operations?tab=containment'),
          link('Forecast capacity', <Activity />, '/operations?tab=capacity'),
          link('Backup and restore', <DatabaseBackup />, '/operations/restore'),
        ]
      : []),
    ...THEMES.map((theme) => ({
      label: `Use the ${theme} theme`,
      icon: THEME_ICONS[theme],
      act: () => setTheme(theme),
    })),
    { label: 'Sign out', icon: <LogOut />, act: () => void closeSession() },
  ];
  const query = new URLSearchParams({ q: text });
  const searches = [
    link(`Find agents for “${text}”`, <Search />, `/catalog?${query}`),
    ...(can(viewer, 'runs.start') ? [link(`Ask “${text}”`, <MessageSquareText />, `/ask?${query}`)] : []),
  ];
  return [
    ['Go to', matching(pages)],
    ['Do', matching(actions)],
    ['With these words', text ? searches : []],
  ];
}

export function CommandPalette({ onClose }: { onClose: () => void }): ReactNode {
  const [text, setText] = useState('');
  const groups = useGroups(text.trim()).filter(([, entries]) => entries.length > 0);
  return (
    <Modal onClose={onClose} className={`${CENTRED} max-w-xl overflow-hidden`}>
      <Dialog.Title className="sr-only">Command palette</Dialog.Title>
      <Command label="Command" shouldFilter={false} loop vimBindings={false}>
        <Command.Input
          value={text}
          onValueChange={setText}
          maxLength={500}
          placeholder="Go to a page, find an agent or paste a run id…"
          className="h-12 w-full border-b px-4 text-[16px] outline-none md:text-base"
        />
        <Command.List className="max-h-[min(28rem,65dvh)] overflow-y-auto p-1.5">
          {groups.map(([heading, entries]) => (
            <Command.Group
              key={heading}
              heading={<p className="px-2.5 pt-2 pb-1 text-xs text-muted">{heading}</p>}
            >
              {entries.map(({ label, icon, act }) => (
                <Command.Item
                  key={label}
                  value={label}
                  onSelect={() => {
                    onClose();
                    act();
                  }}
                  className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-hover [&>svg]:text-muted"
                >
                  {icon}
                  <span className="truncate">{label}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
