import { useMutation } from '@tanstack/react-query';
import { Paperclip, X } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';

export interface Attachment {
  name: string;
  mediaType: string;
  base64: string;
}

/** As base64 and beside the longest request, this still fits the API's limit of 1 MB. */
const MAX_BYTES = 700_000;
const MAX_FILES = 20;

async function read(file: File): Promise<Attachment> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return { name: file.name, mediaType: file.type || 'application/octet-stream', base64 };
}

interface Props {
  files: Attachment[];
  onChange: (files: Attachment[]) => void;
}

export function AttachButton({ files, onChange }: Props): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const attach = useMutation({
    async mutationFn(picked: File[]) {
      const sizes = [...files.map(({ base64 }) => base64.length * 0.75), ...picked.map(({ size }) => size)];
      if (sizes.length > MAX_FILES || sizes.reduce((sum, size) => sum + size, 0) > MAX_BYTES) {
        throw new Error(`A request takes up to ${MAX_FILES} files, of ${MAX_BYTES / 1000} kB together.`);
      }
      return Promise.all(picked.map(read));
    },
    onSuccess: (added) => onChange([...files, ...added]),
  });
  return (
    <>
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        onChange={({ target }) => {
          attach.mutate([...(target.files ?? [])]);
          target.value = '';
        }}
      />
      <Button
        variant="ghost"
        icon={<Paperclip />}
        aria-label="Attach files"
        busy={attach.isPending}
        onClick={() => picker.current?.click()}
      />
    </>
  );
}

export function AttachedFiles({ files, onChange }: Props): ReactNode {
  if (files.length === 0) return null;
  return (
    <ul aria-label="Attached files" className="flex flex-wrap gap-1.5 px-4">
      {files.map((file, index) => (
        <li key={index} className="flex max-w-full items-center gap-1 rounded-md border pl-2 text-xs">
          <span className="truncate">{file.name}</span>
          <Button
            variant="ghost"
            size="sm"
            icon={<X />}
            aria-label={`Remove ${file.name}`}
            onClick={() => onChange(files.filter((other) => other !== file))}
          />
        </li>
      ))}
    </ul>
  );
}
