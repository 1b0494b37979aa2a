'use client';

import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, type ButtonProps } from './button';
import { saveDownload } from './save-file';

/** Unlike a plain link, it shows that the server is at work, and a refusal as a message. */
export function DownloadButton({ href, ...button }: ButtonProps & { href: string }): ReactNode {
  const download = useMutation({ mutationFn: () => saveDownload(href) });
  return (
    <Button icon={<Download />} {...button} busy={download.isPending} onClick={() => download.mutate()} />
  );
}
