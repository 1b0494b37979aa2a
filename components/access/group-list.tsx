import type { ReactNode } from 'react';

export function GroupList({ groups, open }: { groups: string[]; open?: boolean }): ReactNode {
  if (groups.length === 0) return <p className="text-muted">The identity provider sent no groups.</p>;
  return (
    <details open={open}>
      <summary className="cursor-pointer py-0.5 text-muted">
        The identity provider sent {groups.length === 1 ? 'one group' : `${groups.length} groups`}
      </summary>
      <ul
        tabIndex={0}
        aria-label="Groups"
        className="mt-1 max-h-48 overflow-y-auto rounded-md border bg-subtle px-3 py-2 font-mono text-xs wrap-anywhere"
      >
        {groups.map((group) => (
          <li key={group}>{group}</li>
        ))}
      </ul>
    </details>
  );
}
