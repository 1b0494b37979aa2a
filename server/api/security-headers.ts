import { perPlatform, publicUrl } from '../platform/platform';

const FIXED = ["base-uri 'none'", "object-src 'none'", "frame-ancestors 'none'"];

/** For every reply. A page replaces the policy with its own. */
export const securityHeaders = perPlatform(
  (platform) =>
    new Map(
      Object.entries({
        'content-security-policy': ["default-src 'none'", ...FIXED].join('; '),
        'x-content-type-options': 'nosniff',
        'x-frame-options': 'DENY',
        'referrer-policy': 'same-origin',
        'cross-origin-opener-policy': 'same-origin',
        'cross-origin-resource-policy': 'same-origin',
        'permissions-policy': 'camera=(), microphone=(), geolocation=(), payment=(), usb=()',
        // Without includeSubDomains: the names beneath this one are not ours to bind.
        ...(publicUrl(platform).startsWith('https:') && { 'strict-transport-security': 'max-age=31536000' }),
      }),
    ),
);

/** Hot reload needs eval, and styles of its own. */
export function consolePolicy(nonce: string, dev: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ''}`,
    `style-src 'self' ${dev ? "'unsafe-inline'" : `'nonce-${nonce}'`}`,
    // React writes sizes and positions as attributes, which can hold no selector and load nothing from elsewhere.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data:",
    "frame-src 'none'",
    "form-action 'self'",
    ...FIXED,
  ].join('; ');
}
