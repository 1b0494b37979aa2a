import { parse } from 'cookie';
import { decode } from 'next-auth/jwt';
import { publicUrl, type Platform } from '../platform/platform';

export interface SessionCookie {
  name: string;
  options: { httpOnly: true; sameSite: 'lax'; path: '/'; secure: boolean };
}

/** Browsers share cookies between ports, so each installation names its own. */
export function sessionCookie(platform: Platform): SessionCookie {
  const secure = publicUrl(platform).startsWith('https:');
  const name = `${secure ? '__Host-' : ''}signalbox-${platform.keys.fingerprint.slice(0, 8)}`;
  return { name, options: { httpOnly: true, sameSite: 'lax', path: '/', secure } };
}

/** The cookie is a next-auth token whose `sub` names a server-side session, and holds nothing else. */
export async function sessionTokenOf(
  platform: Platform,
  cookieHeader: string | undefined,
): Promise<string | null> {
  const token = parse(cookieHeader ?? '')[sessionCookie(platform).name];
  const claims = await decode({ token, secret: platform.keys.session }).catch(() => null);
  return claims?.sub ?? null;
}
