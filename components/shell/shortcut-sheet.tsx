import { useState, useSyncExternalStore, type ReactNode } from 'react';
import { Dialog } from '@/components/ui/dialog';
import { Switch } from '@/components/ui/field';
import { Kbd } from '@/components/ui/kbd';
import { shortcuts, singleKeys } from '@/components/ui/use-shortcut';

export function ShortcutSheet({ onClose }: { onClose: () => void }): ReactNode {
  const listed = useSyncExternalStore(shortcuts.subscribe, shortcuts.items, shortcuts.none);
  const [enabled, setEnabled] = useState(singleKeys.enabled);
  return (
    <Dialog title="Keyboard shortcuts" description="The ones that work on this screen." onClose={onClose}>
      <dl className="mb-4 divide-y border-y">
        {[...new Map(listed.map((item) => [item.keys, item.description]))].map(([keys, description]) => (
          <div key={keys} className="flex items-center justify-between gap-4 py-2">
            <dt>{description}</dt>
            <dd className="text-muted">
              <Kbd keys={keys} />
            </dd>
          </div>
        ))}
      </dl>
      <Switch
        label="Use single-key shortcuts"
        checked={enabled}
        onChange={(on) => {
          singleKeys.set(on);
          setEnabled(on);
        }}
      />
    </Dialog>
  );
}
