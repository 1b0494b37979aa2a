'use client';

import { useMutation } from '@tanstack/react-query';
import { KeyRound, ShieldCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { DownloadButton } from '@/components/ui/download-button';
import { Field, FileInput } from '@/components/ui/field';
import { Form, fileOf } from '@/components/ui/form';
import { Progress } from '@/components/ui/progress';
import { Time } from '@/components/ui/time';
import { isWhole, type Verification } from '@/server/domain/evidence/verify/findings';
import { HEADLINES, whatItProves } from '@/server/domain/evidence/verify/words';
import { EvidenceFrame } from '../frame';

/** The verifier writes instants in UTC, for a terminal. Here they read like every other time. */
function withTimes(sentence: string): ReactNode {
  return sentence
    .split(/(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z)/)
    .map((part, index) => (index % 2 ? <Time key={index} at={part} seconds /> : part));
}

function Verdict({ verification }: { verification: Verification }): ReactNode {
  const { verdict, findings, findingCount } = verification;
  return (
    <Callout tone={isWhole(verification) ? 'ok' : 'danger'} title={HEADLINES[verdict]}>
      <ul className="mt-1 grid list-disc gap-1 pl-4">
        {whatItProves(verification).map((sentence) => (
          <li key={sentence}>{withTimes(sentence)}</li>
        ))}
        {findings.map(({ place, message }, index) => (
          <li key={index}>
            <span className="font-medium">{place}:</span> {message}
          </li>
        ))}
        {findingCount > findings.length && <li>And {findingCount - findings.length} more.</li>}
      </ul>
    </Callout>
  );
}

export function Verify(): ReactNode {
  const [percent, setPercent] = useState(0);
  const check = useMutation({
    meta: { inlineError: true },
    async mutationFn(form: FormData) {
      const [bundle = new Blob(), key, checkpoint] = ['bundle', 'key', 'checkpoint'].map((name) =>
        fileOf(form, name),
      );
      setPercent(0);
      // Its SHA-256 is large, and only this page needs it.
      const { checkFiles } = await import('./check-files');
      return checkFiles({ bundle, key, checkpoint }, (share) => setPercent(Math.floor(share * 100)));
    },
  });
  return (
    <EvidenceFrame description="Check that a bundle is whole. The file stays in your browser.">
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <Card title="Verify a bundle">
          <Form onSubmit={check.mutate} error={check.error}>
            <Field label="Bundle">
              <FileInput name="bundle" accept=".zip" onChange={check.reset} required />
            </Field>
            <Field label="Public key" optional hint="With none, the key that this installation gives now.">
              <FileInput name="key" onChange={check.reset} />
            </Field>
            <Field
              label="Earlier checkpoint"
              optional
              hint="Or an earlier bundle’s manifest.json, to prove that the log only grew."
            >
              <FileInput name="checkpoint" onChange={check.reset} />
            </Field>
            <Button
              type="submit"
              variant="primary"
              icon={<ShieldCheck />}
              busy={check.isPending}
              className="w-fit"
            >
              Verify
            </Button>
            {check.isPending && <Progress label="Verifying" value={percent / 100} />}
            <div role="status" aria-label="Verdict" className="empty:hidden">
              {check.data && <Verdict verification={check.data} />}
            </div>
          </Form>
        </Card>
        <Card title="Without trusting this page">
          <div className="grid grid-cols-1 gap-3">
            <p>
              The same verifier is one file that needs only Node 20 and no network. Get the key early and keep
              it: a bundle is worth only as much as the key that you check it with.
            </p>
            <pre className="written rounded-md bg-subtle p-3 font-mono text-xs">
              node signalbox-verify.mjs BUNDLE.zip --key signalbox-key.pem
            </pre>
            <div className="flex flex-wrap gap-2">
              <DownloadButton href="/api/v1/evidence/verifier">Verifier</DownloadButton>
              <DownloadButton href="/api/v1/evidence/key" icon={<KeyRound />}>
                Public key
              </DownloadButton>
            </div>
          </div>
        </Card>
      </div>
    </EvidenceFrame>
  );
}
