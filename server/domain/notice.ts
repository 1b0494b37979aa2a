import { z } from 'zod';

export const noticeKindSchema = z.enum([
  'opened',
  'assigned',
  'warning',
  'breach',
  'escalation',
  'expiry',
  'unstaffed',
  'question',
  'reply',
  'outcome',
  'flag',
  'test',
]);
export type NoticeKind = z.infer<typeof noticeKindSchema>;
