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
  'budget',
  'integrity',
  'restore',
  'release',
  'agent_changed',
  'agent_cut_off',
  'tool_held',
  'document',
  'alert',
  'switch',
  'test',
]);
export type NoticeKind = z.infer<typeof noticeKindSchema>;
