import type { Guardrails } from '../../domain/guardrails';
import { CREDENTIALS, KEYS, PERSONAL, detect, replaceSpans, type Detector } from './detect';
import { injectionSigns } from './injection';
import { createTextFilter, type TextFilter } from './text-filter';

const MASK = '[removed]';
const KINDS = [...new Set([...PERSONAL, ...KEYS, ...CREDENTIALS].map(({ kind }) => kind))].join('|');
// Models sometimes drop the brackets.
const PLACEHOLDER = new RegExp(`\\[(?:${KINDS})_\\d{1,7}\\]|\\b(?:${KINDS})_\\d{1,7}\\b`, 'g');
/** The longest that a match with spaces in it can be: a key's header or a placeholder, and an address. */
const [SHORT_REACH, LONG_REACH] = [40, 80];

/** Counts by kind and the names of signs. They go into evidence, so they hold no content. */
export interface Findings {
  redacted: Record<string, number>;
  masked: Record<string, number>;
  injection: string[];
}

/** The guardrails of one request. It remembers what it took out, so that it can put it back. */
export interface Guard {
  findings: Findings;
  redact(text: string): string;
  /** For text that comes from outside: a user's words or a tool's result. */
  screen(text: string): void;
  /** Null when the output needs no change. In `json`, restored values are escaped. */
  outputFilter(form: 'text' | 'json'): TextFilter | null;
}

interface Rules {
  input: Detector[];
  output: Detector[];
  reach: number;
}

const rulesCache = new WeakMap<Guardrails, Rules>();

function termsDetector(terms: string[]): Detector {
  const choices = terms
    .toSorted((a, b) => b.length - a.length)
    .map((term) =>
      term
        .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
        // Only Latin words have edges to respect: in other scripts a term may stand inside a run of letters.
        .replace(/^\w/, '(?:\\b|(?<=\\\\[nrt]))$&')
        .replace(/\w$/, '$&\\b'),
    );
  return { kind: 'TERM', pattern: new RegExp(choices.join('|'), 'giu') };
}

function rulesOf(settings: Guardrails): Rules {
  const { redactPersonal, redactSecrets, maskPersonal, maskSecrets, maskTerms } = settings;
  const rules = rulesCache.get(settings) ?? {
    input: [...(redactSecrets ? [...KEYS, ...CREDENTIALS] : []), ...(redactPersonal ? PERSONAL : [])],
    // Not CREDENTIALS: they would mangle the sample code that models write.
    output: [
      ...(maskSecrets ? KEYS : []),
      ...(maskPersonal ? PERSONAL : []),
      ...(maskTerms.length > 0 ? [termsDetector(maskTerms)] : []),
    ],
    reach: Math.max(maskPersonal ? LONG_REACH : SHORT_REACH, ...maskTerms.map((term) => term.length + 1)),
  };
  rulesCache.set(settings, rules);
  return rules;
}

const bare = (placeholder: string): string => placeholder.replace(/[[\]]/g, '');

/** `source` is all that the caller sent: a placeholder must not be a word that it already uses. */
export function createGuard(settings: Guardrails, source: () => string): Guard {
  const rules = rulesOf(settings);
  const findings: Findings = { redacted: {}, masked: {}, injection: [] };
  const nameOf = new Map<string, string>();
  const valueOf = new Map<string, string>();
  const numbers = new Map<string, number>();
  let taken: Set<string> | undefined;

  function placeholderFor(kind: string, value: string): string {
    findings.redacted[kind] = (findings.redacted[kind] ?? 0) + 1;
    taken ??= new Set(source().match(PLACEHOLDER)?.map(bare));
    let name = nameOf.get(value);
    while (!name || taken.has(name)) {
      numbers.set(kind, (numbers.get(kind) ?? 0) + 1);
      name = `${kind}_${numbers.get(kind)}`;
    }
    nameOf.set(value, name);
    valueOf.set(name, value);
    return `[${name}]`;
  }

  return {
    findings,
    redact: (text) => replaceSpans(text, detect(text, rules.input), placeholderFor),
    screen(text) {
      if (settings.injection === 'off') return;
      findings.injection = [...new Set([...findings.injection, ...injectionSigns(text)])];
    },
    outputFilter(form) {
      const detectors = [...(valueOf.size > 0 ? [{ kind: '', pattern: PLACEHOLDER }] : []), ...rules.output];
      if (detectors.length === 0) return null;
      return createTextFilter(detectors, rules.reach, (kind, found) => {
        if (kind) {
          findings.masked[kind] = (findings.masked[kind] ?? 0) + 1;
          return MASK;
        }
        const value = valueOf.get(bare(found)) ?? found;
        return form === 'json' ? JSON.stringify(value).slice(1, -1) : value;
      });
    },
  };
}
