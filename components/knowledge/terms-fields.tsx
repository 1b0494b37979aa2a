import { useQuery } from '@tanstack/react-query';
import { useId, useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Field, Input, Select } from '@/components/ui/field';
import type { Document } from './standing';

type Terms = Partial<
  Pick<
    Document,
    'ownerId' | 'ownerName' | 'domain' | 'effectiveOn' | 'expiresOn' | 'reviewEveryDays' | 'supersedes'
  >
>;

/** What governs a document. An empty field leaves it to the file, or to the default. */
export function TermsFields({ terms, editing }: { terms: Terms; editing?: boolean }): ReactNode {
  const { data } = useQuery(trpc.knowledge.overview.queryOptions());
  const [owner, setOwner] = useState(terms.ownerId ?? '');
  const domains = useId();
  const present = { value: terms.ownerId ?? '', label: terms.ownerName ?? 'You' };
  const others = (data?.owners ?? []).flatMap(({ id, name }) =>
    id === terms.ownerId ? [] : { value: id, label: name },
  );
  return (
    <div className="grid items-start gap-4 sm:grid-cols-2">
      <Field label="Owner" hint="Is told when a review is overdue.">
        <Select name="owner" value={owner} onChange={setOwner} options={[present, ...others]} />
      </Field>
      <Field label="Data domain" hint="Only runs that may reach it get the document.">
        <Input
          name="domain"
          list={domains}
          defaultValue={terms.domain}
          placeholder="general"
          maxLength={100}
          required={editing}
        />
      </Field>
      <datalist id={domains}>
        {data?.domains.map((domain) => (
          <option key={domain} value={domain} />
        ))}
      </datalist>
      <Field
        label="In effect from"
        hint={editing ? 'Days are in UTC.' : 'Today by default. Days are in UTC.'}
      >
        <Input name="effectiveOn" type="date" defaultValue={terms.effectiveOn} required={editing} />
      </Field>
      <Field label="Expires on" optional hint="The first day on which it is not served.">
        <Input name="expiresOn" type="date" defaultValue={terms.expiresOn ?? ''} />
      </Field>
      <Field label="Days between reviews" optional={editing}>
        <Input
          name="reviewEveryDays"
          type="number"
          min={1}
          max={3650}
          defaultValue={terms.reviewEveryDays ?? ''}
          placeholder={editing ? 'Never' : '365'}
        />
      </Field>
      <Field
        label="Supersedes"
        optional
        hint={`Ids, separated by commas.${editing ? '' : ' Their domain and cycle are the defaults.'}`}
      >
        <Input name="supersedes" defaultValue={terms.supersedes?.join(', ')} />
      </Field>
    </div>
  );
}
