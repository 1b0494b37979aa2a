import type { ReactNode } from 'react';

const NAMES: Record<string, string> = {
  mod: 'Ctrl',
  escape: 'Esc',
  enter: '↵',
  arrowup: '↑',
  arrowdown: '↓',
};

/** Shows keys as `useShortcut` names them: `j`, `mod+k`. */
export function Kbd({ keys }: { keys: string }): ReactNode {
  const isMac = typeof window !== 'undefined' && /Mac|iPad/.test(navigator.userAgent);
  const nameOf = (key: string): string => (key === 'mod' && isMac ? '⌘' : (NAMES[key] ?? key.toUpperCase()));
  return (
    <kbd
      suppressHydrationWarning
      className="inline-block min-w-4.5 rounded border border-current/25 px-1 text-center font-sans text-[11px] leading-4 font-medium whitespace-nowrap"
    >
      {keys.split('+').map(nameOf).join(' ')}
    </kbd>
  );
}
