import { useMutation } from '@tanstack/react-query';
import { useRef, useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Textarea } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import { Time } from '@/components/ui/time';
import { useShortcut } from '@/components/ui/use-shortcut';
import { MAX_NOTE_LENGTH } from '@/server/domain/review';
import type { Item } from '../types';
import { Section } from './section';

const VERBS = {
  comment: 'commented',
  question: 'asked the requester',
  reply: 'replied',
  escalation: 'escalated',
};

export function Thread({ item }: { item: Item }): ReactNode {
  const open = item.state === 'open';
  if (!open && item.thread.length === 0) return null;
  return (
    <Section title="Discussion">
      {item.thread.map(({ id, kind, authorName, text, at }) => (
        <div
          key={id}
          className={
            kind === 'reply' ? 'rounded-lg bg-accent-soft px-3 py-2' : 'rounded-lg bg-subtle px-3 py-2'
          }
        >
          <p className="text-xs text-muted wrap-anywhere">
            <span className="font-medium text-ink">{authorName}</span> {VERBS[kind]} ·{' '}
            <Time at={at} relative />
          </p>
          <p className="written">{text}</p>
        </div>
      ))}
      {open && <CommentBox id={item.id} />}
    </Section>
  );
}

function CommentBox({ id }: { id: string }): ReactNode {
  const [text, setText] = useState('');
  const box = useRef<HTMLTextAreaElement>(null);
  const leave = (): void => box.current?.closest('article')?.focus({ preventScroll: true });
  const comment = useMutation(
    trpc.reviews.comment.mutationOptions({
      meta: { inlineError: true },
      onSuccess() {
        setText('');
        leave();
      },
    }),
  );
  const send = (): void => {
    if (text.trim() && !comment.isPending) comment.mutate({ id, text });
  };
  useShortcut('c', 'Comment', () => box.current?.focus());
  return (
    <Form className="gap-y-2" error={comment.error} onSubmit={send}>
      <Textarea
        ref={box}
        rows={1}
        aria-label="Comment"
        placeholder="Comment for other reviewers"
        maxLength={MAX_NOTE_LENGTH}
        className="field-sizing-content resize-none"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={({ key, metaKey, ctrlKey }) => {
          if (key === 'Escape') leave();
          if (key === 'Enter' && (metaKey || ctrlKey)) send();
        }}
      />
      {text.trim() && (
        <Button type="submit" size="sm" shortcut="mod+enter" className="w-fit" busy={comment.isPending}>
          Add comment
        </Button>
      )}
    </Form>
  );
}
