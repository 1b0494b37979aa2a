import { Download, ExternalLink, Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import type { Run } from './types';

/** The files of an answer. One that stays on the agent's side names the host that the link leads to. */
export function Files({ files }: Pick<Run, 'files'>): ReactNode {
  if (files.length === 0) return null;
  return (
    <ul aria-label="Files" className="flex flex-wrap gap-1.5">
      {files.map(({ name, url }, index) => {
        const label = <span className="truncate">{name || 'Unnamed file'}</span>;
        return (
          <li key={index} className="flex max-w-full items-center gap-1.5 *:max-w-full">
            {url?.startsWith('/') ? (
              <ButtonLink download href={url} size="sm" icon={<Download />}>
                {label}
              </ButtonLink>
            ) : url && URL.canParse(url) ? (
              <ButtonLink href={url} target="_blank" rel="noreferrer" size="sm" icon={<ExternalLink />}>
                {label}
                <span className="truncate font-normal text-muted">{new URL(url).host}</span>
              </ButtonLink>
            ) : (
              <>
                <Paperclip className="text-muted" />
                {label}
              </>
            )}
          </li>
        );
      })}
    </ul>
  );
}
