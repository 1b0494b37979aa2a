import { createTransport, type SendMailOptions } from 'nodemailer';
import { z } from 'zod';
import { parseSettings } from '../platform/config';
import { perPlatform, publicUrl, type Platform } from '../platform/platform';
import type { Delivery } from './notify';

const settingsSchema = z
  .object({
    SIGNALBOX_SMTP_URL: z
      .url({ protocol: /^smtps?$/, error: 'must be an address such as smtps://user:password@host:465' })
      .optional(),
    SIGNALBOX_MAIL_FROM: z
      .string()
      .regex(/^[^\r\n]*\S@\S[^\r\n]*$/, 'must be an e-mail address')
      .optional(),
  })
  .refine((settings) => !settings.SIGNALBOX_SMTP_URL || settings.SIGNALBOX_MAIL_FROM, {
    path: ['SIGNALBOX_MAIL_FROM'],
    error: 'must be set when SIGNALBOX_SMTP_URL is',
  });

/** Null when no mail server is set. */
export const mailSettings = perPlatform(({ config }) => {
  const { SIGNALBOX_SMTP_URL: url, SIGNALBOX_MAIL_FROM: from } = parseSettings(
    settingsSchema,
    config.environment,
  );
  return url && from ? { url, from } : null;
});

const TIMEOUT_MS = 15_000;

export async function sendMail(
  platform: Platform,
  { id, message, personId }: Extract<Delivery, { by: 'mail' }>,
): Promise<void> {
  const person = await platform.db.principal.findUnique({ where: { id: personId, disabledAt: null } });
  const preference = await platform.db.noticePreference.findUnique({ where: { personId } });
  if (!person?.email || preference?.email === false) return;
  const origin = publicUrl(platform);
  await transmit(platform, {
    to: { name: person.name, address: person.email },
    subject: `Signalbox: ${message.text.split(/(?<=\.) /)[0]}`,
    text: `${message.text}\n\n${origin}${message.path}\n`,
    // The same on every attempt, so that a mailbox can drop a repeat.
    messageId: `<${id}@${new URL(origin).hostname}>`,
  });
}

/** The mail server is the operator's own setting, so the address guard does not apply to it. */
export async function transmit(platform: Platform, mail: SendMailOptions): Promise<void> {
  const settings = mailSettings(platform);
  if (!settings) return;
  const url = new URL(settings.url);
  for (const name of ['connectionTimeout', 'greetingTimeout', 'socketTimeout']) {
    if (!url.searchParams.has(name)) url.searchParams.set(name, String(TIMEOUT_MS));
  }
  await createTransport(url.href).sendMail({
    ...mail,
    from: settings.from,
    headers: { 'Auto-Submitted': 'auto-generated' },
  });
}
