'use client';

import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, type ButtonProps } from './button';
import { saveFile } from './save-file';

/** Unlike a plain link, it shows that the server is at work, and a refusal as a message. */
export function DownloadButton({ href, ...button }: ButtonProps & { href: string }): ReactNode {
  const download = useMutation({
    async mutationFn() {
      const response = await fetch(href);
      if (!response.ok) throw new Error(((await response.json()) as { message: string }).message);
      const fileName = /filename="(.+?)"/.exec(response.headers.get('content-disposition') ?? '')?.[1];
      const file = await response.blob();
      saveFile(fileName ?? 'download', file, file.type);
    },
  });
  return (
    <Button icon={<Download />} {...button} busy={download.isPending} onClick={() => download.mutate()} />
  );
}
