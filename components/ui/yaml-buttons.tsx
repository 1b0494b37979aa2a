import { useMutation } from '@tanstack/react-query';
import { Download, Upload } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { stringify } from 'yaml';
import type { z } from 'zod';
import { Button, type ButtonProps } from './button';
import { readSettings } from './read-settings';
import { saveFile } from './save-file';

/** `onImport` should fill a form, so that nothing is saved unseen. */
export function ImportYaml<T>(props: { schema: z.ZodType<T>; onImport: (value: T) => void }): ReactNode {
  return <ImportFile read={(file) => readSettings(props.schema, file)} onImport={props.onImport} />;
}

export function ImportFile<T>({
  read,
  onImport,
}: {
  read: (file: File) => Promise<T>;
  onImport: (value: T) => void;
}): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const importing = useMutation({
    mutationFn: read,
    onSuccess: (value) => onImport(value),
  });
  return (
    <>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".yaml,.yml,.json"
        onChange={({ target }) => {
          if (target.files?.[0]) importing.mutate(target.files[0]);
          target.value = '';
        }}
      />
      <Button icon={<Upload />} onClick={() => picker.current?.click()}>
        Import YAML
      </Button>
    </>
  );
}

export function ExportYaml({
  fileName,
  content,
  ...button
}: Omit<ButtonProps, 'content'> & { fileName: string; content: unknown }): ReactNode {
  return (
    <Button
      icon={<Download />}
      {...button}
      onClick={() => saveFile(`${fileName}.yaml`, stringify(content), 'application/yaml')}
    />
  );
}
