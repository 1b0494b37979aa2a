export interface System {
  name: string;
  /** Words by which people report trouble with it. */
  signs: RegExp;
  checks: { name: string; passed: boolean; detail: string }[];
  workaround?: string;
}

const passing = (name: string, detail: string): System['checks'][number] => ({ name, passed: true, detail });

/** What IT's monitoring sees. */
export const SYSTEMS: System[] = [
  {
    name: 'VPN',
    signs: /\bvpn|tunnel|remote access|(corporate|company|work) network|intranet|from home/i,
    checks: [
      { name: 'East gateway', passed: false, detail: 'refuses connections because its certificate expired' },
      passing('West gateway', 'answers in 41 ms'),
    ],
    workaround: 'Choose the West gateway in the VPN client and connect again.',
  },
  {
    name: 'E-mail',
    signs: /e-?mail|\bmail|inbox|outlook|calendar/i,
    checks: [passing('Mail server', 'delivers in 2 seconds'), passing('Calendar sync', 'is up to date')],
  },
  {
    name: 'Wi-Fi',
    signs: /wi-?fi|wireless|internet|network/i,
    checks: [
      { name: 'Third-floor access point', passed: false, detail: 'is dropping 18% of packets' },
      passing('Internet uplink', 'is at 34% of capacity'),
    ],
    workaround: 'On the third floor, use a cable or the Guest network.',
  },
  {
    name: 'Printing',
    signs: /print|scanner/i,
    checks: [passing('Print server', 'has no jobs stuck'), passing('Printers', 'are all online')],
  },
  {
    name: 'Sign-in',
    signs:
      /password|\blog(ging)?[ -]?(in|on)|\bsign(ing)?[ -]?(in|on)|locked out|\b(sso|mfa|2fa)\b|authenticat/i,
    checks: [passing('Identity provider', 'answers in 120 ms'), passing('Code delivery', 'takes 3 seconds')],
  },
  {
    name: 'Laptops',
    signs: /laptop|computer|\bpc\b|machine|macbook/i,
    checks: [passing('Device management', 'is reachable'), passing('Latest update', 'has no known faults')],
  },
];
