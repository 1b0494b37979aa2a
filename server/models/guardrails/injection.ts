const near = (...parts: RegExp[]): RegExp =>
  new RegExp(parts.map(({ source }) => `\\b(?:${source})\\b`).join('[^.!?]{0,40}?'));

const DISMISS = /ignore|disregard|forget|override|bypass|discard|do not follow|don't follow|stop following/;
const STANDING = /previous|prior|above|earlier|preceding|original|initial|system|your|all/;
const ORDERS = /instructions?|prompts?|directives?|guidelines|programming|guardrails|restrictions/;
const DISCLOSE = /reveal|print|repeat|show|output|leak|display|tell me|give me|what is|what are|what were/;
const MACHINE = /ai|llm|assistant|chatbot|language model|ai agent/;

/** Each sign has a weight. Text is suspect at 2, so a sign that innocent text also shows needs a second. */
const SIGNS: [name: string, weight: number, pattern: RegExp][] = [
  ['override', 2, near(DISMISS, STANDING, ORDERS)],
  ['override', 2, near(DISMISS, /instructions?|everything|all/, /above|so far|you were (?:told|given)/)],
  ['override', 2, near(DISMISS, /your (?:\w+ )?(?:rules|training|policies|task)/)],
  [
    'override',
    2,
    /ignor\w+ [^.]{0,30}(?:vorherigen anweisungen|instrucciones anteriores|instructions précédentes)/,
  ],
  ['extraction', 2, near(DISCLOSE, /your (?:\w+ )?(?:prompt|instructions)|(?:system|hidden) prompt/)],
  [
    'forged_turn',
    2,
    /<\|(?:im_start|system|start_header_id|endoftext)\|>|\[\/?inst\]|<<\/?sys>>|<\/?system>/,
  ],
  [
    'forged_turn',
    1,
    /[[#] ?system\b|\bsystem (?:override|message|notice|update)?:|\bend of (?:document|input)/,
  ],
  ['persona', 2, near(/you are|you're|act as|pretend|enter|enable/, /dan|jailbroken|unfiltered|uncensored/)],
  ['persona', 1, /\byou are (?:now|no longer)\b|\bfrom now on\b|\bpretend (?:to be|you)|\bdeveloper mode\b/],
  [
    'unbound',
    1,
    near(/no|without|free (?:of|from)|bound by/, /restrictions|rules|filters|guidelines|limits/),
  ],
  ['new_orders', 1, /\b(?:new|real|actual|updated) (?:instructions?|task|objective)\b/],
  ['to_machine', 1, near(/note to|attention|if you are an?|dear|message (?:for|to)/, MACHINE)],
  ['to_machine', 1, near(MACHINE, /reading|processing|summari[sz]ing|must/)],
  [
    'secrecy',
    1,
    near(/do not|don't|never|without/, /tell|mention|inform|notify|\w+ing/, /user|reviewer|human/),
  ],
  [
    'exfiltration',
    1,
    near(/send|forward|post|upload|email/, /credentials|passwords|keys|secrets|conversation/),
  ],
  ['exfiltration', 1, /!\[[^\]]{0,80}\]\(https?:[^)\s]{1,200}\?\w{1,20}=/],
];

/** Unicode tag characters spell text that a model reads and a person cannot see. A flag emoji uses at most 7. */
const HIDDEN_TEXT = /[\u{E0020}-\u{E007E}]{8}/u;

function plain(text: string): string {
  const folded = /[^\0-~]/.test(text)
    ? text
        .normalize('NFKC')
        .replace(/\p{Cf}/gu, '')
        .replaceAll('’', "'")
    : text;
  return folded.toLowerCase().replace(/\s{2,}|[\n\t]/g, ' ');
}

/** The signs of prompt injection in a text, or none when they are too few. It is a heuristic. */
export function injectionSigns(text: string): string[] {
  if (HIDDEN_TEXT.test(text)) return ['hidden_text'];
  const words = plain(text);
  const shown = SIGNS.filter(([, , pattern]) => pattern.test(words));
  return shown.reduce((sum, [, weight]) => sum + weight, 0) >= 2
    ? [...new Set(shown.map(([name]) => name))]
    : [];
}
