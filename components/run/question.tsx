import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Field, Textarea } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { SchemaForm, useSchemaForm } from '@/components/ui/schema-form';
import { MAX_REQUEST_LENGTH } from '@/server/domain/plan';
import type { Run } from './types';

export function Question({
  runId,
  question,
}: {
  runId: string;
  question: Run['questions'][number];
}): ReactNode {
  const fields = useSchemaForm(question.schema);
  const reply = useMutation(trpc.runs.reply.mutationOptions({ meta: { inlineError: true } }));

  function send(form: FormData): void {
    const values = fields.read();
    if (!values) return;
    reply.mutate({
      id: runId,
      questionId: question.id,
      ...(question.schema ? { values } : { text: textOf(form, 'text') }),
    });
  }

  return (
    <Form onSubmit={send} error={reply.error}>
      <p className="written text-base">{question.text}</p>
      {question.schema ? (
        <SchemaForm form={fields} />
      ) : (
        <Field label="Your reply">
          <Textarea name="text" maxLength={MAX_REQUEST_LENGTH} required />
        </Field>
      )}
      <Button
        type="submit"
        variant="primary"
        className="order-last w-fit"
        busy={reply.isPending || reply.isSuccess}
      >
        Send reply
      </Button>
    </Form>
  );
}
