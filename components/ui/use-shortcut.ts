import { useEffect, useEffectEvent } from 'react';
import { createListStore } from './list-store';

/** The shortcuts of whatever is on screen, for the sheet. */
export const shortcuts = createListStore<{ keys: string; description: string }>();

const OFF_KEY = 'signalbox-single-keys-off';

/** People who dictate must be able to turn single-key shortcuts off (WCAG 2.1.4). */
export const singleKeys = {
  enabled: (): boolean => localStorage.getItem(OFF_KEY) === null,
  set: (on: boolean): void => (on ? localStorage.removeItem(OFF_KEY) : localStorage.setItem(OFF_KEY, '1')),
};

function matches(keys: string, event: KeyboardEvent): boolean {
  const withModifier = keys.startsWith('mod+');
  // Autofill sends key events that have no key.
  if (event.key?.toLowerCase() !== keys.replace('mod+', '') || event.isComposing) return false;
  if (event.altKey || (event.metaKey || event.ctrlKey) !== withModifier) return false;
  if (withModifier) return true;
  const busy = 'input, textarea, select, [contenteditable], [role=dialog], [role=menu]';
  return singleKeys.enabled() && !(event.target instanceof Element && event.target.closest(busy));
}

/**
 * Binds `j`, `?`, `escape` or `mod+enter`, and lists it on the shortcut sheet. A single key does nothing
 * in a text box or a dialog. A held key acts once, unless `repeat` is set.
 */
export function useShortcut(
  keys: string,
  description: string,
  action: () => void,
  { enabled = true, repeat = false }: { enabled?: boolean; repeat?: boolean } = {},
): void {
  const act = useEffectEvent(action);
  useEffect(() => shortcuts.add({ keys, description }), [keys, description]);
  useEffect(() => {
    if (!enabled) return;
    function onKeyDown(event: KeyboardEvent): void {
      if (event.defaultPrevented || !matches(keys, event)) return;
      event.preventDefault();
      if (repeat || !event.repeat) act();
    }
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, [keys, enabled, repeat]);
}
