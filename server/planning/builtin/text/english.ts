import { stemmer } from 'stemmer';

// What the planner knows of English. Nothing here is about any one agent: subjects come from cards.

export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

function stemSet(list: string): ReadonlySet<string> {
  return new Set([...wordSet(list)].map((word) => stemmer(word)));
}

/** Padding. A skill gets no credit for these and loses none for lacking them. */
const FILLER =
  wordSet(`able actually additionally afternoon afterwards ago ahead almost already always annoying
  another anymore anyway anywhere apparently appreciate aren couldn hasn haven shouldn wouldn third around asap ask assist assistance away awesome back basically bit boss
  bloody btw came chance cheers colleague come completely constantly couple curious currently damn dear definitely dunno
  earlier eh else etc even ever every everybody everyone everything exactly far favor favour finally fine first firstly folks fyi go goes going gone
  gonna good got gotta gotten great guy happen help hmm honestly hope however idea immediately instead interested keep kept kind kinda know known
  lastly later least let like little lol look lot mate maybe mean meanwhile min mind minute moment moreover morning need never next nobody nothing now off oh ok okay
  out overall particular per perhaps please pls plz possible possibly pretty probably question quick quickly rather regarding remind right roughly said same say
  second see seem shortly simply since somebody somehow soon sorry sort specific specifically still stuff stupid suddenly super suppose sure tell thing think
  though thought thx together told tonight totally try tried tries ugh um understand up use using coming hoping usually wanna want way whenever plus forever well whole wish wonder wondering yeah yes yet yo
  whats hows thats theres im ive dont doesnt didnt hasnt havent isnt wasnt arent left news wise anybody nearby handy enough lately often somewhere bother chasing u ur`);

/** By spelling rather than by stem, which would take "total" along with "totally". */
export function isFiller(word: string): boolean {
  return (
    FILLER.has(word) || [/(?:s|ed|ing)$/, /(?<=e)d$/].some((ending) => FILLER.has(word.replace(ending, '')))
  );
}

/** Words that go with any subject. They choose between skills, but do not say what a request is about. */
const GENERAL =
  stemSet(`accept add allow amount answer available background based best big biggest bring build calculate check company
  cost count cover create current data date deal detail detailed different display document explain fault fetch figure find fix free full generate
  get give guide day hour history include info information issue item large last latest list locate long lookup main make manage many money month name new number obtain offer office old open option overview
  perform period person place plan policy price procedure process produce provide pull put raise recent record related report request result retrieve rule run rundown search send
  service set show situation small start state status step story summary support system take team time tool total type update urgent value view week work workaround write year`);

/** Verbs that change something. A request that leads with one is not served by a skill that only mentions its object. */
export const CHANGE_WORDS =
  wordSet(`activate add approve archive assign ban bill block book buy call cancel change charge close
  create credit deactivate delete deploy disable discount dispatch downgrade edit email enable enrol enroll erase escalate expedite extend file fire forward grant hire
  install invite invoice launch lock mark merge message modify move notify order pay place post provision publish purchase reassign reboot
  redirect refund register reimburse reject remove rename renew reopen reorder replace reroute reschedule resend reserve reset restart restore return revoke
  schedule sell send set ship submit subscribe suspend switch terminate text transfer uninstall unlock unsubscribe update upgrade upload void waive wipe wire withdraw`);
export const CHANGES = stemSet([...CHANGE_WORDS].join(' '));

/** Verbs that work on what an earlier step produced. */
export const TRANSFORMS =
  stemSet(`analyse analyze categorise categorize classify compose condense convert critique draft edit encrypt extract
  format polish proofread rank rephrase review rewrite shorten summarise summarize translate triage turn verify write`);

/** Verbs for getting hold of something. People book what a card says is bought, and schedule what it books. */
export const ACQUIRES = stemSet('book buy hire order purchase rent reserve schedule');

/** Verbs whose object may be whatever the money is for, as in "refund the broken lamp". */
export const PAYS = stemSet('bill charge compensate credit invoice pay refund reimburse repay');

/** Verbs whose object may be the words that a skill is handed, as in "post the workaround". */
export const HANDS_OVER = stemSet('add email file forward log message post publish send submit text write');

/** Verbs that put one value in place of another. */
export const REPLACES = stemSet(
  'assign change downgrade edit modify move reassign rename reschedule set switch update upgrade',
);

const READS =
  stemSet(`add analyse answer assess browse calculate check compare confirm count define describe detect determine diagnose
  display download estimate evaluate explain fetch figure find forecast gather get give help identify inspect investigate list locate look lookup measure monitor
  obtain predict provide pull query read recommend remind research retrieve scan search see show suggest sum tell test total track troubleshoot validate view`);

/** Verbs that leave the meaning to their object, as in "issue a credit". */
export const LIGHT_VERBS =
  stemSet(`approve arrange authorise authorize build create cut deserve demand do draft draw due file generate get give grant initiate
  issue like log make need open owe perform prepare process produce push put raise request run send sort start submit trigger want whip write ask`);

export function isVerb(term: string): boolean {
  return [CHANGES, TRANSFORMS, READS, LIGHT_VERBS].some((verbs) => verbs.has(term));
}

export function onlyReads(verb: string): boolean {
  return !CHANGES.has(verb) && (READS.has(verb) || TRANSFORMS.has(verb));
}

export const QUESTION_WORDS = wordSet('what whats which who whos whom whose when where wheres why how hows');
export const AUXILIARIES =
  wordSet(`am is are was were do does did has have had can could will would should shall may
  isn aren wasn doesn didn hasn haven any anything`);
export const DETERMINERS = wordSet(
  'a an the this that these those my our their his her its your all some each every',
);
export const PRONOUNS = wordSet('i we you he she it they me us him them there');
export const PREPOSITIONS = wordSet(
  'about after against at before between by during for from in into near of on over to under with without',
);
export const LANGUAGES =
  wordSet(`arabic bengali bulgarian cantonese catalan chinese croatian czech danish dutch english estonian finnish french german
  greek hebrew hindi hungarian icelandic indonesian italian japanese korean latin latvian lithuanian malay mandarin norwegian persian
  polish portuguese romanian russian serbian slovak spanish swahili swedish tagalog tamil thai turkish ukrainian urdu vietnamese welsh`);
export const NEGATIONS = wordSet('not no never don dont without shouldn mustn t');

/** Expressions that mean one word, and that word. */
export const EXPRESSIONS: [pattern: string, word: string][] = [
  ['(?:log|sign)(?:s|ged|ed|ging|ing)?[ -]?(?:in(?:to)?|on)(?<!sign-on)', 'login'],
  ['e-mail(?:s|ed)?', 'email'],
  ['wi[ -]fi', 'wifi'],
  ['look(?:s|ing)?[ -]?up', 'lookup'],
  ['set(?:s|ting)?[ -]up', 'setup'],
  ['(?:money|cash) back|pa(?:y|id) (?:\\w+ )?back|(?<=(?:\\d|bucks|dollars) )back', 'refund'],
  ['(?:send|sent) (?:\\w+ ){0,2}back(?= [$€£\\d])', 'refund'],
  ['(?:send|sent|ship|mail)(?:ing)? (?:\\w+ ){0,2}back', 'return'],
  ['money (?:\\w+ )?returned', 'refund'],
  ['(?:take|have) a (?:quick )?look', 'help'],
  ['sum (?:it|this|that) up|tl;dr|boil (?:\\w+ )?down', 'summarize'],
  ['car parks?', 'parking'],
  ['past[ -]due', 'overdue'],
  ['(?<=the )hold[ -]?up', 'delay'],
  // Who is asking, and who wrote what is quoted, say nothing of what is wanted.
  [
    "(?:customer|client|prospect|user|manager|ceo|cfo)s?(?=(?:['’]s| is| are)? (?:wants? to know|would like to know|(?:ask(?:s|ed|ing)|wonder(?:s|ing)) (?:if|wh|how)))",
    'somebody',
  ],
  // To ask what others have reported is not to report it.
  [
    '(?:any(?:one|body)|some(?:one|body)|others|people|users)(?: else)?(?: (?:been|already|ever))? (?:report|complain|flagg|rais|logg(?!\\w+ [io]n))(?:ed|ing)|(?<=(?:any|other|similar) )reports(?= of| about)',
    'complaint',
  ],
  [
    '(?:any(?:one|body) else|others|other \\w+s) (?:ever )?(?:had|seen|hit|noticed|experienced)(?: (?:any )?(?:trouble|problems?|issues?))?',
    'complaint',
  ],
  [
    '(?:bring|pay|spend|earn|make)s? (?:us |in )?the most(?: money| revenue)?|most valuable|highest[ -]paying',
    'largest',
  ],
  [
    '(?:is|does) (?:it|this|that) (?:(?:look|read|seem) )?(?:ok|okay|alright|all right|fine|too much)(?=[?:]\\s{0,3}["“‘])',
    'wording',
  ],
  ['(?<=on the \\w{1,20} )(?:side|front)(?! of)', 'thing'],
  ['(?:dig|fish|hunt) (?:(?:it|that|this|them) )?(?:out|up|down)|look into', 'find'],
  ['(?<=\\bdo (?:we|you) )(?:keep|hold on to)', 'retain'],
  [
    'late (?:paying|payers?|(?:with|on) (?:their )?(?:payments?|invoices?|bills?))|paying (?:us )?late',
    'overdue',
  ],
  ['passive[ -]aggressive', 'rude'],
  ['(?:to )?be honest|quick one|be a pain', 'honestly'],
  ['(?:gave|given) (?:\\w+ )?back', 'refund'],
  ['tak(?:es|ing) (?:forever|ages)', 'slow'],
  ['(?:put together|knock up|write up)(?= an? )', 'write'],
  ['(?:customer|client|prospect|user)s? (?:is )?on the (?:phone|line)', 'somebody'],
  ['side[ -]by[ -]side|head[ -]to[ -]head', 'compare'],
  ['(?:wrote|writes)(?: in)?(?=:| ["“‘])', 'say'],
  ['run (?:me|us|them)(?! through| an? | the )|set (?:me|us|them) back', 'price'],
  ['how much', 'price'],
  ['how many', 'count'],
  ['(?:show|turn)(?:s|ed|n|ing)? up|get(?:s|ting)? (?:here|there)', 'arrive'],
  ['(?:stack|measure|hold|match)(?:s|ing)? up', 'compare'],
  ['(?:time|days?) off', 'vacation'],
  ["(?:not|(?:is|are|does|do|did|was)n['’]?t|stopped|no longer) (?:works?|\\w+ing)", 'fault'],
  [
    '(?:act|play)(?:s|ing) up|out of order|messed up|g[ai]ven? up|packed (?:up|in)|conked out|on the blink',
    'fault',
  ],
  ['(?:work|figur)(?:e|s|ed|ing)? out', 'calculate'],
  [
    'what (?:do|should) we do|how[ -]to|how (?:do|does|can|should|would) (?:i|we|you|one|someone|(?:a )?(?:customer|user)s?)(?! (?:compare|stack|measure|do))',
    'guide',
  ],
  ['expensive|pricey|cheap(?:er|est)?', 'price'],
  ['add(?:s|ed|ing)? up(?: to)?|sum(?:s|med)? up', 'total'],
  ["can['’]?t|cannot|won['’]?t|unable to|refus(?:es|ing) to", 'fault'],
];

export const IRREGULAR: Record<string, string> = {
  paid: 'pay',
  bought: 'buy',
  sent: 'send',
  sold: 'sell',
  spent: 'spend',
  made: 'make',
  brought: 'bring',
  wrote: 'write',
  written: 'write',
  forgotten: 'forget',
  forgot: 'forget',
  took: 'take',
  found: 'find',
  people: 'person',
  whos: 'who',
  tech: 'technical',
  apac: 'asia',
  asian: 'asia',
  emea: 'europe',
  european: 'europe',
  // These share a stem with "computer".
  compute: 'calculate',
  computes: 'calculate',
  computed: 'calculate',
};

const SYNONYMS = [
  'find search lookup locate',
  'track trace',
  'get retrieve fetch obtain provide',
  'create generate produce prepare',
  'current realtime',
  'urgent urgency priority',
  'open unresolved pending',

  'limit max maximum',
  'write draft compose',
  'summarise summarize summary condense shorten tldr recap gist',
  'analyse analyze analysis',
  'classify categorise categorize',
  'compare comparison versus vs against beat outperform',
  'competitor competition rival',
  'buy purchase',
  'book reserve reservation',
  'delete remove erase',
  'refund reimburse',
  'invoice bill',
  'pay payment settle',
  'unpaid outstanding owe',
  'price cost pricing fee',
  'customer client',
  'employee staff',
  'reply response respond',
  'package parcel shipment',
  'deliver delivery arrive land',
  'late delay',
  'fix solve repair troubleshoot workaround solution',
  'overdue behind',
  'policy rule procedure allow permit eligible',
  'detail information info',
  'damage smashed cracked crushed dented shattered',
  'window deadline cutoff',
  'exchange swap',
  'rude offend offensive insulting impolite',
  'weekend saturday sunday',
  'profile background overview rundown',
  'weight weigh heavy',
  'movie film',
  'weather rain snow sunny umbrella temperature',
  'space spot',
  'free available vacant',
  'cafeteria canteen',
  'vacation holiday pto',
  'picture image photo',
  'fault down broken broke break dead died dying dies crash fail failure error problem trouble stuck frozen froze freeze flaky glitch offline busted outage wrong terrible awful horrible bad unusable weird jammed',
].map(stemSet);

const SYNONYMS_BY_TERM = new Map(
  SYNONYMS.flatMap((group) => [...group].map((term) => [term, [...group].filter((other) => other !== term)])),
);

/** The terms that mean much the same as this one. */
export function synonymsOf(term: string): string[] {
  return SYNONYMS_BY_TERM.get(term) ?? [];
}

/** Whether a term says that something is wrong. */
export function isFault(term: string): boolean {
  return term === 'fault' || synonymsOf(term).includes('fault');
}

/** Whether the term is in any of the lists above, and so is no slip of the fingers. */
export function isKnown(term: string): boolean {
  return isVerb(term) || GENERAL.has(term) || SYNONYMS_BY_TERM.has(term) || LANGUAGES.has(term);
}

export function isGeneral(term: string): boolean {
  return GENERAL.has(term) || isFault(term);
}
