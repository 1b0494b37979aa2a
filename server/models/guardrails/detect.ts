import ipaddr from 'ipaddr.js';

export interface Detector {
  kind: string;
  /** Matches the value alone. Every repeat is bounded or anchored, so that no text makes it slow. */
  pattern: RegExp;
  /** Something quick to find that every match needs. */
  needs?: RegExp;
  accepts?: (value: string) => boolean;
}

export interface Span {
  kind: string;
  start: number;
  end: number;
}

/** The start of a word. Tool results are often JSON, in which the n of "\n" is not a letter. */
const START = String.raw`(?:(?<!\w)(?<!\\(?=[nrt]))|(?<=\\[nrt]))`;
const word = (pattern: RegExp): RegExp => new RegExp(`${START}(?:${pattern.source})`, `g${pattern.flags}`);
const digitsOf = (value: string): string => value.replace(/\D/g, '');
const DIGITS = /\d\d/;

function passesLuhn(value: string): boolean {
  const weighted = [...digitsOf(value)].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
  return weighted.reduce((sum, figure) => sum + (figure > 9 ? figure - 9 : figure), 0) % 10 === 0;
}

function passesMod97(value: string): boolean {
  const iban = value.replaceAll(' ', '');
  const figures = [...iban.slice(4), ...iban.slice(0, 4)].map((character) => parseInt(character, 36));
  return iban.length >= 15 && BigInt(figures.join('')) % 97n === 1n;
}

const phoneLength = (value: string): boolean => digitsOf(value).length >= 7 && digitsOf(value).length <= 15;

export const PERSONAL: Detector[] = [
  { kind: 'EMAIL', needs: /@/, pattern: word(/\w[\w.%+-]{0,63}@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}\b/i) },
  {
    kind: 'CARD',
    needs: /\d{4}/,
    pattern: word(/(?<!\d[.-])[2-6]\d{3}([ -]?)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5})\b/),
    accepts: passesLuhn,
  },
  {
    kind: 'IBAN',
    needs: /[A-Z]{2}\d\d/,
    pattern: word(/[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{0,2}\d)?\b/),
    accepts: passesMod97,
  },
  {
    kind: 'NATIONAL_ID',
    needs: DIGITS,
    pattern: word(
      /(?<!-)(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}\b(?!-)|[A-CEGHJ-PR-TW-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]\b/,
    ),
  },
  {
    kind: 'PHONE',
    needs: DIGITS,
    pattern: word(
      /\+[1-9]\d{0,2}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,13}\b|(?<!-)(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[.-]\d{4}\b(?!-)/,
    ),
    accepts: phoneLength,
  },
  {
    kind: 'PHONE',
    needs: /phone|mobile|cell|tel|fax|call|whatsapp/i,
    pattern:
      /(?=[\d(])(?<=(?:phone|\bmobile|\bcell|\btel|\bfax|\bcall|whatsapp)(?:[ _]?(?:number|no|me|us|him|her|them|back|is|at|on)){0,3}[ .:"'=]{1,4})(?!\d{4}-\d\d-\d\d)\(?\d(?:[ .)-]{0,2}\d){6,14}\b/gi,
  },
  {
    kind: 'ADDRESS',
    needs: /\d [A-Z]/,
    pattern: word(
      /\d{1,5}[A-Za-z]? (?:[A-Z][a-z]{1,14} ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Boulevard|Blvd|Court|Way|Place|Square|Terrace)\b/,
    ),
  },
  {
    kind: 'IP',
    needs: /\d\.\d/,
    pattern: word(/(?<!\.|version |build )\d{1,3}(?:\.\d{1,3}){3}\b(?!\.\d)/i),
    // A private address names nobody, and a model that helps with a network needs to see it.
    accepts: (value) =>
      ipaddr.IPv4.isValidFourPartDecimal(value) && ipaddr.parse(value).range() === 'unicast',
  },
];

/** Secrets that are known by their own form. */
export const KEYS: Detector[] = [
  {
    kind: 'PRIVATE_KEY',
    pattern:
      /-----BEGIN [A-Z ]{0,10}PRIVATE KEY-----[^"]*?(?:-----END [A-Z ]{0,10}PRIVATE KEY-----|(?=")|$)/g,
  },
  {
    kind: 'KEY',
    pattern: new RegExp(
      `(?=sk-|[sr]k_|gh|gl|xox|A[KSI]|sb[xsm]_|hf_|npm_|gsk_|whsec_|SG\\.|eyJ)${START}(?<!-)(?:${[
        /sk-(?=[\w-]{0,60}\d)[\w-]{20,}/,
        /(?:[sr]k_(?:live|test)|gh[pousr]|hf|npm|gsk|whsec)_[A-Za-z\d]{16,}/,
        /(?:glpat|xox[abprs])-[\w-]{16,}/,
        /(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35}/,
        /(?:sb[xsm]_|SG\.)[\w-]{20,}(?:\.[\w-]{20,})?/,
        /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/,
      ]
        .map(({ source }) => source)
        .join('|')})`,
      'g',
    ),
  },
  { kind: 'KEY', needs: /github_pat_/, pattern: word(/github_pat_\w{20,}/) },
];

/** A word such as "required", or code such as `env.PASSWORD`, follows "password" more often than a password does. */
function looksSecret(value: string): boolean {
  if (/^[$<[{*%]|^[a-z_]+[.[(][\w.[(]*\W*$/i.test(value)) return false;
  return /\d|[a-z][A-Z].*[A-Z]|[!@#$%^&*+]./.test(value);
}

/** Secrets that are known only by what comes before them. */
export const CREDENTIALS: Detector[] = [
  { kind: 'PASSWORD', needs: /:\/\//, pattern: /(?<=:)(?<=:\/\/[^\s:/@]{0,64}:)[^\s/@]{3,128}(?=@)/g },
  {
    kind: 'KEY',
    needs: /Bearer |Basic /,
    pattern: /(?<=Bearer |: Basic )[\w.~+/-]{16,}={0,2}/g,
    accepts: looksSecret,
  },
  {
    kind: 'PASSWORD',
    needs: /pass|pwd|secret|token|key/i,
    pattern:
      /(?<=[ :="'])(?<=(?:pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|secret|account)[ _-]?key)\\?["']?(?: ?[:=] ?| is:? | was )\\?["']?)[^\s"'\\,;]{5,200}[^\s"'\\,;.)]/gi,
    accepts: looksSecret,
  },
];

/** What the detectors find from `from` on, in order. Of two that overlap, the earlier and then the longer stands. */
export function detect(text: string, detectors: readonly Detector[], from = 0): Span[] {
  const found: Span[] = [];
  for (const { kind, pattern, needs, accepts } of detectors) {
    if (needs && !needs.test(text)) continue;
    pattern.lastIndex = from;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      if (!accepts || accepts(match[0])) found.push({ kind, start: match.index, end: pattern.lastIndex });
      else pattern.lastIndex = match.index + 1;
    }
  }
  let reached = 0;
  return found
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => start >= reached && (reached = end));
}

/** The text from `from` to `to`, with each span replaced. */
export function replaceSpans(
  text: string,
  spans: Span[],
  replacement: (kind: string, value: string) => string,
  [from, to] = [0, text.length],
): string {
  let result = '';
  for (const { kind, start, end } of spans) {
    result += text.slice(from, start) + replacement(kind, text.slice(start, end));
    from = end;
  }
  return result + text.slice(from, to);
}
