// In order: each browser also names those that it descends from.
const BROWSERS = {
  Edge: /Edg\w*\//,
  Opera: /OPR\//,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrom|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  iOS: /iPhone|iPad/,
  Android: /Android/,
  Windows: /Windows/,
  ChromeOS: /CrOS/,
  macOS: /Mac OS/,
  Linux: /Linux/,
};

/** Such as "Firefox on Windows". The header's own text is never kept. */
export function browserOf(userAgent = ''): string | null {
  const names = [BROWSERS, SYSTEMS].flatMap(
    (patterns) =>
      Object.entries(patterns).find(([, pattern]) => pattern.test(userAgent.slice(0, 500)))?.[0] ?? [],
  );
  return names.join(' on ') || null;
}
