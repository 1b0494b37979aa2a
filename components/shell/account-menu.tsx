import { Keyboard, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { closeSession } from '@/components/access/session';
import { useViewer } from '@/components/client/viewer';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '@/components/ui/menu';
import { labelOf } from '@/server/domain/fields';
import { THEMES, currentTheme, setTheme } from './theme';

export const THEME_ICONS = { system: <Monitor />, light: <Sun />, dark: <Moon /> };

export function AccountMenu({ onShortcuts }: { onShortcuts: () => void }): ReactNode {
  const { name, roles, teamName } = useViewer();
  return (
    <Menu
      trigger={
        <button
          aria-label={`Account: ${name}`}
          className="grid size-7 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent"
        >
          {[...name][0]?.toUpperCase()}
        </button>
      }
    >
      <MenuLabel>
        <span className="block max-w-56 truncate text-sm font-medium text-ink">{name}</span>
        {roles.map(labelOf).join(', ')} · {teamName}
      </MenuLabel>
      <MenuSeparator />
      <ThemeItems />
      <MenuSeparator />
      <MenuItem icon={<Keyboard />} onSelect={onShortcuts}>
        Keyboard shortcuts
      </MenuItem>
      <MenuItem icon={<LogOut />} onSelect={() => void closeSession()}>
        Sign out
      </MenuItem>
    </Menu>
  );
}

/** Rendered as the menu opens, when the document can be read. */
function ThemeItems(): ReactNode {
  return THEMES.map((theme) => (
    <MenuItem
      key={theme}
      icon={THEME_ICONS[theme]}
      current={theme === currentTheme()}
      onSelect={() => setTheme(theme)}
    >
      {labelOf(theme)} theme
    </MenuItem>
  ));
}
