import type { Column } from '@/components/ui/table';

/** The first column of a table of versioned settings. */
export const NAME_COLUMN: Column<{ name: string; key: string; version: number }> = {
  header: 'Name',
  className: 'min-w-28',
  cell: ({ name, key, version }) => (
    <>
      <p className="font-medium wrap-anywhere">{name}</p>
      <p className="text-xs text-muted">
        {key} · {version === 0 ? 'built in' : `version ${version}`}
      </p>
    </>
  ),
};
