import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium, type Browser, type BrowserContext } from '@playwright/test';

export const DESKTOP = { width: 1440, height: 900 };

export function buildConsole(): void {
  execFileSync(process.execPath, ['scripts/ensure.js', 'build'], { stdio: ['ignore', 2, 2] });
}

export function launchBrowser(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM_PATH || ['/usr/bin/chromium'].find((path) => existsSync(path));
  return chromium.launch({ executablePath });
}

/** Signs in as the console does, and returns the cookies. */
export async function signIn(url: string, email: string, password: string): Promise<string> {
  const cookiesOf = (reply: Response): string =>
    reply.headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');
  const asked = await fetch(`${url}/api/auth/csrf`);
  const { csrfToken } = (await asked.json()) as { csrfToken: string };
  const reply = await fetch(`${url}/api/auth/callback/credentials`, {
    method: 'POST',
    headers: { cookie: cookiesOf(asked) },
    body: new URLSearchParams({ email, password, csrfToken, json: 'true' }),
  });
  if (!reply.ok) throw new Error(`${email} could not sign in: ${await reply.text()}`);
  return cookiesOf(reply);
}

/** A window with an empty cache, signed in by what `signIn` returned. */
export async function openWindow(browser: Browser, url: string, cookies: string): Promise<BrowserContext> {
  const context = await browser.newContext({ baseURL: url, viewport: DESKTOP });
  await context.addCookies(
    cookies.split('; ').map((pair) => ({
      url,
      name: pair.slice(0, pair.indexOf('=')),
      value: pair.slice(pair.indexOf('=') + 1),
    })),
  );
  return context;
}
