import { z } from 'zod';
import { demandResetRoom, linkForForgotten, type IssuedLink } from '../access/local/links';
import type { Client } from '../access/sessions';
import { Refusal } from '../domain/errors';
import { perPlatform, type Platform } from '../platform/platform';
import { mailSettings, transmit } from './mail';

// A link is a secret and a job is not, so these are sent at once, never queued.

const WORDS: Record<IssuedLink['purpose'], { subject: string; text: string }> = {
  invitation: {
    subject: 'You are invited to Signalbox',
    text: 'An admin has made you an account. Choose your password here:',
  },
  reset: {
    subject: 'Choose a new Signalbox password',
    text: 'An admin has sent you this link for choosing a new password:',
  },
  forgotten: {
    subject: 'Choose a new Signalbox password',
    text: 'Someone asked to reset your password. If it was not you, do nothing. Otherwise, choose a new one here:',
  },
};

export const sentLinkSchema = z.object({
  id: z.string(),
  email: z.string(),
  url: z.string(),
  expiresAt: z.string(),
  /** Unless it is "sent", pass the link on yourself. */
  mail: z.enum(['sent', 'failed', 'not_set_up']),
});

export async function mailLink(
  platform: Platform,
  link: IssuedLink,
): Promise<z.infer<typeof sentLinkSchema>> {
  const { id, name, email, url, expiresAt, purpose } = link;
  const shown = { id, email, url, expiresAt };
  if (!mailSettings(platform)) return { ...shown, mail: 'not_set_up' };
  const { subject, text } = WORDS[purpose];
  try {
    await transmit(platform, {
      to: { name, address: email },
      subject,
      text: `${text}\n\n${url}\n\nThe link works once, until ${new Date(expiresAt).toUTCString()}.\n`,
    });
    return { ...shown, mail: 'sent' };
  } catch (error) {
    platform.log.warn({ personId: id, cause: String(error) }, 'A password link could not be sent');
    return { ...shown, mail: 'failed' };
  }
}

const underWay = perPlatform(({ closers }) => {
  const sending = new Set<Promise<unknown>>();
  closers.add(() => Promise.all(sending));
  return sending;
});

/** Answers before it looks for the account, so that neither its words nor its timing say whether there is one. */
export async function requestReset(platform: Platform, email: string, client: Client): Promise<void> {
  if (!mailSettings(platform))
    throw new Refusal('conflict', 'This installation sends no e-mail. Ask an admin for a reset link.');
  await demandResetRoom(platform, client);
  const sending: Promise<unknown> = linkForForgotten(platform, email)
    .then((link) => link && mailLink(platform, link))
    .catch((err: unknown) => platform.log.error({ err }, 'A password reset failed'))
    .finally(() => underWay(platform).delete(sending));
  underWay(platform).add(sending);
}
