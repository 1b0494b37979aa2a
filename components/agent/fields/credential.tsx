import { useState, type ReactNode } from 'react';
import { Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import type { Credential } from '../types';

export const CREDENTIAL_KINDS: Record<string, string> = {
  bearer: 'Bearer token',
  api_key: 'API key in a header',
  oauth2: 'OAuth2 client credentials',
};

export function credentialOf(form: FormData): Credential | undefined {
  const text = (name: string): string => textOf(form, name);
  const kind = text('kind');
  if (kind === 'bearer') return { kind, token: text('secret') };
  if (kind === 'api_key') return { kind, header: text('header'), key: text('secret') };
  if (kind !== 'oauth2') return undefined;
  const asked = { scope: text('scope') || undefined, audience: text('audience') || undefined };
  return {
    kind,
    tokenUrl: text('tokenUrl'),
    clientId: text('clientId'),
    clientSecret: text('secret'),
    ...asked,
  };
}

const SECRET_LABELS: Record<string, string> = { bearer: 'Token', api_key: 'Key', oauth2: 'Client secret' };

/** With `optional`, it starts at "None". */
export function CredentialFields({ optional }: { optional?: boolean }): ReactNode {
  const [kind, setKind] = useState(optional ? '' : 'bearer');
  const kinds = Object.entries(CREDENTIAL_KINDS).map(([value, label]) => ({ value, label }));
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Field label="Credential">
        <Select
          name="kind"
          options={optional ? [{ value: '', label: 'None' }, ...kinds] : kinds}
          value={kind}
          onChange={setKind}
        />
      </Field>
      {kind === 'api_key' && (
        <Field label="Header">
          <Input name="header" required defaultValue="X-API-Key" />
        </Field>
      )}
      {kind === 'oauth2' && (
        <>
          <Field label="Token address">
            <Input name="tokenUrl" type="url" required />
          </Field>
          <Field label="Scope" optional>
            <Input name="scope" />
          </Field>
          <Field label="Audience" optional>
            <Input name="audience" />
          </Field>
          <Field label="Client id">
            <Input name="clientId" required autoComplete="off" />
          </Field>
        </>
      )}
      {kind && (
        <Field label={SECRET_LABELS[kind]} hint="Kept encrypted, and never shown again.">
          <Input name="secret" type="password" required autoComplete="new-password" />
        </Field>
      )}
    </div>
  );
}
