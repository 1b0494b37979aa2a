import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { Callout } from '@/components/ui/callout';
import { Dialog } from '@/components/ui/dialog';
import { formatTime } from '@/components/ui/format';
import { Secret } from '@/components/ui/secret';

export function LinkDialog({
  link,
  onClose,
}: {
  link: Outputs['access']['invite'];
  onClose: () => void;
}): ReactNode {
  const { mail, email, url, expiresAt } = link;
  return (
    <Dialog
      title={mail === 'sent' ? `The link was sent to ${email}` : `Pass this link to ${email}`}
      description={`It works once, until ${formatTime(expiresAt)}, and cannot be shown again. Whoever has it can choose the account’s password.`}
      onClose={onClose}
    >
      <Secret text={url} label="Copy the link" />
      {mail === 'failed' && (
        <Callout tone="warn">The e-mail could not be sent. The server log has the cause.</Callout>
      )}
    </Dialog>
  );
}
