import { useSyncExternalStore } from 'react';

const KEY = 'signalbox.passwordChanged';

/** Changing a password ends the session and loads the page again, so the news waits in the tab's storage. */
export function notePasswordChanged(changed: boolean): void {
  if (changed) sessionStorage.setItem(KEY, 'yes');
  else sessionStorage.removeItem(KEY);
}

const neverChanges = (): (() => void) => () => undefined;

export function usePasswordChanged(): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => sessionStorage.getItem(KEY) !== null,
    () => false,
  );
}
