import { useMutation, useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, trpc, type Inputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Field, Input, Select } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { Link } from '@/components/ui/link';
import { GUTTER } from '@/components/ui/page';
import { EmptyState } from '@/components/ui/states';
import { documentPath } from '@/server/domain/knowledge';

export function TrySearch(): ReactNode {
  const domains = useQuery(trpc.knowledge.overview.queryOptions()).data?.domains ?? [];
  const search = useMutation({
    meta: { inlineError: true },
    mutationFn: (asked: Inputs['knowledge']['search']) => api.knowledge.search.mutate(asked),
  });
  function submit(form: FormData): void {
    const domain = textOf(form, 'domain');
    search.mutate({
      query: textOf(form, 'query'),
      asOf: textOf(form, 'asOf') || undefined,
      domains: domain ? [domain] : undefined,
      limit: 10,
    });
  }
  const found = search.data;
  return (
    <div className={clsx('grid max-w-4xl grid-cols-1 gap-4 py-4', GUTTER)}>
      <Form onSubmit={submit} error={search.error}>
        <div className="flex flex-wrap items-end gap-2">
          <Field label="Question" className="flex-1 basis-64">
            <Input name="query" maxLength={2000} required />
          </Field>
          <Field label="As of" optional>
            <Input name="asOf" type="date" />
          </Field>
          <Field label="Data domain">
            <Select
              name="domain"
              className="w-36"
              options={[{ value: '', label: 'Any' }, ...domains.map((value) => ({ value, label: value }))]}
            />
          </Field>
          <Button type="submit" variant="primary" icon={<Search />} busy={search.isPending}>
            Search
          </Button>
        </div>
      </Form>
      {!found?.passages.length && (
        <EmptyState
          icon={<Search />}
          title={found ? 'No valid document covers this' : 'See what an agent would be given'}
        >
          {found
            ? `Nothing that is valid on ${found.asOf} matches. Try other words or another day.`
            : 'Ask as a requester would. With a day, you see what was valid then, or will be.'}
        </EmptyState>
      )}
      {found && found.passages.length > 0 && (
        <ol aria-label="Passages" className="grid grid-cols-1 gap-2">
          {found.passages.map(
            ({ sourceId, title, section, text, effectiveOn, expiresOn, domain, score }, index) => (
              <li key={index} className="grid grid-cols-1 gap-1 rounded-lg border bg-surface p-3">
                <p className="wrap-anywhere">
                  <Link href={documentPath(sourceId)} className="link font-medium">
                    {title}
                  </Link>
                  {section && <span className="text-muted"> · {section}</span>}
                </p>
                <p className="written">{text}</p>
                <p className="text-xs text-muted">
                  {sourceId} · {domain} · in effect from {effectiveOn}
                  {expiresOn && ` until ${expiresOn}`} · score {score.toFixed(2)}
                </p>
              </li>
            ),
          )}
        </ol>
      )}
    </div>
  );
}
