'use client';

import { useQuery } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import { useParams } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Field, Input } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { Link } from '@/components/ui/link';
import { Page, PageHeader } from '@/components/ui/page';
import { Loaded } from '@/components/ui/states';
import { Tabs } from '@/components/ui/tabs';
import { Time } from '@/components/ui/time';
import { useUrlState } from '@/components/ui/use-url-state';
import { PARTS } from '@/server/domain/release';
import { Comparison } from './changes';
import { RollBackDialog } from './dialogs';
import { StandingBadge } from './standing';

type Manifest = Outputs['releases']['manifest'];

const ROW = 'border-t px-4 py-2 first:border-t-0';

function Entry({ kind, name, version, text, problem }: Omit<Manifest['entries'][number], 'key'>): ReactNode {
  const warning = problem && (
    <Callout tone="warn" className="mt-2">
      {problem}
    </Callout>
  );
  if (kind.endsWith('_version'))
    return (
      <li className={ROW}>
        <p className="flex flex-wrap items-center gap-2">
          <span className="mr-auto font-medium">{name}</span> {text} <Badge tone="accent">Pinned</Badge>
        </p>
        {warning}
      </li>
    );
  return (
    <li className={ROW}>
      <details>
        <summary className="min-h-6 cursor-pointer wrap-anywhere">
          <span className="font-medium">{name}</span>
          <span className="float-right text-muted">{version ? `Version ${version}` : 'Built in'}</span>
        </summary>
        <p className="written mt-2 rounded-md bg-subtle p-3 font-mono text-xs">{text}</p>
      </details>
      {warning}
    </li>
  );
}

function Part({ kind, label, manifest }: { kind: string; label: string; manifest: Manifest }): ReactNode {
  const entries = manifest.entries.filter((entry) => entry.kind === kind);
  const unpinned = manifest.unpinned.filter((one) => `${one.kind}_version` === kind);
  return (
    <Card
      flush
      title={label}
      className="mb-4 break-inside-avoid"
      description={unpinned.length > 0 && 'Those with no pin follow the registry.'}
    >
      <ul>
        {entries.map(({ key, ...entry }) => (
          <Entry key={key} {...entry} />
        ))}
        {unpinned.map(({ id, name, versions, kind: sort }) => (
          <li key={id} className={`${ROW} flex justify-between gap-4`}>
            <Link
              className="link min-w-0 wrap-anywhere"
              href={`/${sort === 'tool' ? 'tools' : 'catalog'}/${id}`}
            >
              {name}
            </Link>
            <span className="text-right text-muted">{versions.join(', ')}</span>
          </li>
        ))}
        {entries.length + unpinned.length === 0 && (
          <li className={`${ROW} text-muted`}>
            {kind === 'review_rules' ? 'The defaults: tier 3 waits for a person.' : 'None.'}
          </li>
        )}
      </ul>
    </Card>
  );
}

function Compare({ id, live, previous }: Manifest): ReactNode {
  const [other, setOther] = useUrlState('with', String(id === live ? (previous ?? id) : live));
  return (
    <div className="grid grid-cols-1 gap-4">
      <Form
        className="grid-cols-[10rem_auto] items-end justify-start"
        onSubmit={(form) => setOther(textOf(form, 'with'))}
      >
        <Field label="With release">
          <Input key={other} name="with" type="number" min={0} defaultValue={other} required />
        </Field>
        <Button type="submit">Compare</Button>
      </Form>
      <Card>
        <Comparison from={Math.min(Number(other), id)} to={Math.max(Number(other), id)} />
      </Card>
    </div>
  );
}

function Details({ manifest }: { manifest: Manifest }): ReactNode {
  const { id, name, standing, createdAt, authorName, restores, digest, live, previous } = manifest;
  const mayManage = useCan('releases.manage');
  const newest = useQuery(trpc.releases.status.queryOptions()).data?.candidate?.release ?? live;
  const [asking, setAsking] = useState(false);
  const to = id === live ? previous : id < live ? id : null;
  return (
    <>
      <PageHeader
        back={{ href: '/releases?tab=history', label: 'Releases' }}
        title={`Release ${id}${name ? ` · ${name}` : ''}`}
        badges={<StandingBadge standing={standing} />}
        description={
          <>
            {createdAt ? (
              <>
                Made by {authorName}, <Time at={createdAt} />.
              </>
            ) : (
              'The built-in configuration.'
            )}
            {restores !== null && ` It restores release ${restores}.`} Digest{' '}
            <span className="font-mono text-xs" title={digest}>
              {digest.slice(0, 12)}
            </span>
          </>
        }
        actions={
          mayManage &&
          to !== null && (
            <Button icon={<Undo2 />} onClick={() => setAsking(true)}>
              Roll back to {to === id ? 'this release' : `release ${to}`}
            </Button>
          )
        }
      />
      <Tabs
        label="Release"
        tabs={[
          {
            value: 'manifest',
            label: 'Manifest',
            content: (
              <div className="gap-4 lg:columns-2">
                {Object.entries(PARTS).map(([kind, { label }]) => (
                  <Part key={kind} kind={kind} label={label} manifest={manifest} />
                ))}
              </div>
            ),
          },
          { value: 'compare', label: 'Compare', content: <Compare {...manifest} /> },
        ]}
      />
      {asking && to !== null && <RollBackDialog from={newest} to={to} onClose={() => setAsking(false)} />}
    </>
  );
}

export function ReleasePage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useQuery(trpc.releases.manifest.queryOptions({ id: Number(id) }));
  return (
    <Page>
      <Loaded query={query}>{(manifest) => <Details manifest={manifest} />}</Loaded>
    </Page>
  );
}
