import { describe, expect, test } from 'vitest';
import { MAX_REQUEST_LENGTH, planSchema } from '../../domain/plan';
import { briefFor, contract, skill } from '../../testing/planning';
import { composePlan } from './compose';

const string = { type: 'string' };

async function plan(skills, text, more = {}) {
  const made = await composePlan(briefFor(skills, text, more));
  return made && planSchema.parse(made);
}
const graphOf = (made) => made?.steps.map(({ id, after }) => [id, ...after].join('<')).join(' ') ?? null;
const valuesOf = (step) =>
  Object.fromEntries(Object.entries(step.inputs).map(([name, wire]) => [name, wire.value ?? wire]));

describe('agents with no contracts', () => {
  const agents = (tier) => [
    skill('research', 'Researcher', 'Researches any topic and reports the facts.', { tier }),
    skill('summarize', 'Summarizer', 'Summarizes a text in a few sentences.', { tier }),
    skill('translate', 'Translator', 'Translates text between languages.', { tier }),
    skill('weather', 'Weather', 'Gives the weather forecast for a city.', { tier }),
    skill('write', 'Writer', 'Writes articles and poems.', { tier }),
  ];

  test.each([
    [
      'Research tidal power in Scotland, then summarize it and translate it into French',
      'research summarize<research translate<summarize',
    ],
    [
      'Research tidal power, summarise the findings and translate the summary to German.',
      'research summarize<research translate<summarize',
    ],
    [
      'Please research bees and write a short piece, then translate to Dutch',
      'research write<research translate<write',
    ],
    [
      '1. Research the Hanseatic League\n2. Summarize\n3. Translate into Polish',
      'research summarize<research translate<summarize',
    ],
    [
      'Get the weather forecast for Oslo, summarize it, and translate that to Spanish',
      'weather summarize<weather translate<summarize',
    ],
    ['What is the weather in Lisbon, and translate “good morning” into Portuguese', 'weather translate'],
    ['will the weather be nice in porto tomorrow', 'weather'],
    ['Translate this: research the weather and then summarize it', 'translate'],
    [
      'What’s the weather in Oslo? Give me a one-line summary in French.',
      'weather summarize<weather translate<summarize',
    ],
    ['I need a short French summary of the Oslo forecast', 'weather summarize<weather translate<summarize'],
    ['Summarize the weather in Rome', 'weather summarize<weather'],
    ['What is the weather in Rome? Answer in Italian please.', 'weather translate<weather'],
    ['Tomorrow’s forecast for Kyiv in Ukrainian, please', 'weather translate<weather'],
    ['Research the moon landings and give me the gist', 'research summarize<research'],
    ['Write a poem about rain in Spanish', 'write translate<write'],
    ['Summarize this in German: the meeting was moved and nobody was told', 'summarize translate<summarize'],
    ['How do you say good dog in Spanish?', 'translate'],
    ['What is “good morning” in Dutch?', 'translate'],
    ['Do I need an umbrella in Bergen?', 'weather'],
    ['Is it going to rain in Oslo?', 'weather'],
    ['wether forcast for Bern', 'weather'],
    ['Recommend a French restaurant', null],
    ['Who teaches evening classes in French?', null],
    ['Book a table for two', null],
    ['What is the capital of Peru?', null],
  ])('%s', async (text, graph) => {
    // An agent that nobody has classified is tier 3, and must be found all the same.
    for (const tier of [1, 3]) expect(graphOf(await plan(agents(tier), text))).toBe(graph);
  });

  test('each gets its own part of the request, and what none covers is said', async () => {
    const made = await plan(
      agents(1),
      'Research otters, then delete my account, then translate it into Czech',
    );
    expect(made.steps.map(({ instruction }) => instruction)).toEqual([
      'Research otters',
      'translate it into Czech',
    ]);
    expect(made.uncovered).toEqual(['delete my account']);
  });

  test('an agent that a person chose serves however poorly it fits', async () => {
    expect(graphOf(await plan(agents(1).slice(0, 1), 'Hello there', { agentId: 'research' }))).toBe(
      'research',
    );
  });

  test('the longest request is planned within the step limit', async () => {
    const made = await plan(
      agents(1),
      'Research owls, then summarize it. '.repeat(600).slice(0, MAX_REQUEST_LENGTH),
    );
    expect(made.steps.length).toBeLessThanOrEqual(24);
    expect(made.uncovered).toHaveLength(1);
  });
});

test.each([1, 3])(
  'a skill of tier %i that is named by its id is not taken to do what its namespace says',
  async (tier) => {
    const more = { tier, inputSchema: contract({ article: string }) };
    const skills = [skill('text.count', 'text.count', 'Counts the words of an article.', more)];
    const made = await plan(skills, 'Count the words of this article');
    expect(made?.steps).toMatchObject([{ capability: 'text.count' }]);
  },
);

describe('cards of one line', () => {
  const agents = [
    skill('garage', 'Garage', 'Tells you how many parking spaces are free in the office garage'),
    skill('lunch', 'Cafeteria', 'Says what is on the lunch menu today'),
    skill('fx', 'Currency converter', 'Converts amounts between currencies'),
    skill('joke', 'Jester', 'Tells a joke'),
    skill('plants', 'Plant care', 'Gives advice on watering and caring for office plants'),
    skill('shuttle', 'Shuttle', 'Gives the departure times of the shuttle bus to the station'),
  ];

  test.each([
    ['Is there any parking left at the office?', 'garage'],
    ['Can I still park downstairs?', 'garage'],
    ['any free spots in the car park', 'garage'],
    ['I’m driving in today, will I find somewhere to park?', 'garage'],
    ['Is the garage full?', 'garage'],
    ['What’s for lunch?', 'lunch'],
    ['anything vegetarian on the menu today?', 'lunch'],
    ['What is the canteen serving?', 'lunch'],
    ['Convert 100 USD to EUR', 'fx'],
    ['Know any good jokes?', 'joke'],
    ['I could use a joke about cats', 'joke'],
    ['How often should I water the ficus?', 'plants'],
    ['When does the next bus leave?', 'shuttle'],
    ['I have a train at six, when is the last shuttle?', 'shuttle'],
    ['Where is the office?', null],
    ['Is the office open on Friday?', null],
    ['Are you free tomorrow?', null],
    ['Pay my parking fine', null],
    ['How much disk space is free on the build server?', null],
    ['Who won the match?', null],
  ])('%s', async (text, graph) => expect(graphOf(await plan(agents, text))).toBe(graph));
});

describe('agents with contracts', () => {
  const roomId = { type: 'string', pattern: '^RM-\\d+$', title: 'Room' };
  const findRoom = skill('room.find', 'Find a room', 'Finds a free meeting room.', {
    inputSchema: contract({ floor: { enum: ['ground', 'mezzanine', 'roof'] }, seats: { type: 'integer' } }, [
      'floor',
    ]),
    outputSchema: contract({ roomId }),
  });
  const bookRoom = skill('room.book', 'Book a room', 'Books a meeting room for a day.', {
    tier: 2,
    inputSchema: contract(
      { roomId, day: { type: 'string', format: 'date' }, host: { type: 'string', format: 'email' } },
      ['roomId', 'day'],
    ),
    bindings: { host: 'email' },
  });
  const usage = skill(
    'room.usage',
    'Report occupancy',
    'Reports the occupancy of the building in a period.',
    {
      inputSchema: contract({
        start_date: string,
        end_date: { anyOf: [{ type: 'string', format: 'date' }, { type: 'null' }] },
      }),
    },
  );
  const pay = skill('wire', 'Wire money', 'Wires money to a supplier.', {
    tier: 3,
    inputSchema: contract({ amount: { type: 'number' }, supplier_name: string }),
  });
  const all = [findRoom, bookRoom, usage, pay];

  test.each([
    ['Book room 12 for tomorrow', { roomId: 'RM-12', day: '2026-05-21' }],
    [
      'please reserve rm-7 on Friday for ada@example.com',
      { roomId: 'RM-7', day: '2026-05-22', host: 'ada@example.com' },
    ],
    ['Book RM-7', { roomId: 'RM-7' }],
    ['Find a room on the roof with 8 seats', { floor: 'roof', seats: 8 }],
    ['What was the occupancy last quarter?', { start_date: '2026-01-01', end_date: '2026-03-31' }],
    ['occupancy in Q4', { start_date: '2025-10-01', end_date: '2025-12-31' }],
    [
      'Report occupancy between 3 March and April 9, 2026',
      { start_date: '2026-03-03', end_date: '2026-04-09' },
    ],
    ['Wire $1,250.50 to Nordic Paper', { amount: 1250.5, supplier_name: 'Nordic Paper' }],
    ['Wire two hundred and five dollars to Nordic Paper', { amount: 205, supplier_name: 'Nordic Paper' }],
    ['Wire $10 or $20 to Nordic Paper', { supplier_name: 'Nordic Paper' }],
  ])('reads the arguments of “%s”', async (text, values) => {
    expect((await plan(all, text)).steps.map(valuesOf)).toEqual([values]);
  });

  test('a skill that supplies a missing input goes first', async () => {
    const made = await plan(all, 'Book a room on the mezzanine for tomorrow');
    expect(graphOf(made)).toBe('room.find room.book<room.find');
    expect(made.steps[1].inputs.roomId).toEqual({ from: 'step', step: 'room.find', path: 'roomId' });
  });

  test('structured input and the requester’s attributes come before the text', async () => {
    const options = { input: { day: '2026-07-01' }, attributes: { email: 'me@example.com' } };
    const [step] = (await plan(all, 'Book RM-7 tomorrow for ada@example.com', options)).steps;
    expect(valuesOf(step)).toEqual({
      roomId: 'RM-7',
      day: { from: 'input', path: 'day' },
      host: 'me@example.com',
    });
  });

  test.each([
    'How do I book a room?',
    'Who booked RM-7?',
    'Don’t book RM-7',
    'Is RM-7 booked tomorrow?',
    'Show me the booking policy',
    'Book a flight to Rome',
    'Did we wire $500 to Nordic Paper?',
    'Tell me whether we should wire $500 to Nordic Paper',
    'We wired $500 to Nordic Paper yesterday',
  ])('“%s” changes nothing', async (text) => {
    expect(graphOf(await plan(all, text)) ?? '').not.toMatch(/room\.book|wire/);
  });

  test('a slip of the fingers is read through, and a real word is left alone', async () => {
    expect((await plan(all, 'What was the ocupancy in Q4?')).steps[0].id).toBe('room.usage');
    expect(valuesOf((await plan(all, 'Find a room on the mezanine')).steps[0])).toEqual({
      floor: 'mezzanine',
    });
    expect(valuesOf((await plan(all, 'Find a room that is round')).steps[0])).toEqual({});
  });

  test('a follow-up takes its record from the request before, but no date and no action', async () => {
    const summary =
      'Earlier in this case the requester asked: Book RM-7 for tomorrow The answer was: Try RM-9.';
    expect((await plan(all, 'Please book it', { summary })).steps.map(valuesOf)).toEqual([
      { roomId: 'RM-7' },
    ]);
    expect((await plan(all, 'Book RM-8', { summary })).steps.map(valuesOf)).toEqual([{ roomId: 'RM-8' }]);
    expect(graphOf(await plan(all, 'That failed, same problem', { summary })) ?? '').not.toContain(
      'room.book',
    );
  });

  test('someone who is quoted gets an answer, but no change', async () => {
    expect(graphOf(await plan(all, 'Sam writes: "What was the occupancy last month?"'))).toBe('room.usage');
    expect(await plan(all, 'Sam writes: "Wire $500 to Nordic Paper"')).toBeNull();
  });

  test('a writer is added only where the budget and the envelope leave room', async () => {
    const writer = skill('reply', 'Write a reply', 'Writes a reply.', {
      inputSchema: contract({ findings: string }),
      dataDomains: ['mail'],
    });
    const text = 'Find a room on the roof, and what was the occupancy last month?';
    expect(graphOf(await plan([...all, writer], text))).toBe(
      'room.find room.usage reply<room.find<room.usage',
    );
    for (const limits of [{ costLimitMicros: 2500 }, { stepLimit: 2 }, { dataDomains: [] }]) {
      expect(graphOf(await plan([...all, writer], text, { limits }))).toBe('room.find room.usage');
    }
  });
});

describe('skills that work together', () => {
  const number = { type: 'number' };
  const typed = (key, name, description, input, output, more = {}) =>
    skill(key, name, description, { inputSchema: input, outputSchema: contract(output), ...more });
  const desk = { desk_name: string, floor: string, city: string };
  const skills = [
    typed('desks', 'Find a desk', 'Finds a free desk in a city.', contract({ city: string }), desk),
    typed('take', 'Book a desk', 'Books a desk.', contract({ desk_name: string, city: string }), desk, {
      tier: 2,
    }),
    typed('vendors', 'Procura vendor search', 'Finds a vendor.', contract({ name: string }), {
      vendor_id: number,
    }),
    typed(
      'audits',
      'Procura vendor audits',
      'Lists the audits of a vendor.',
      contract({ vendor_id: string }, []),
      {},
    ),
    typed(
      'sites',
      'Procura vendor sites',
      'Lists the sites of a vendor.',
      contract({ vendor_id: string }),
      {},
    ),
    typed('payroll', 'Calculate payroll', 'Calculates the payroll of a team.', contract({ team: string }), {
      payroll: number,
    }),
    typed(
      'fx',
      'Convert currency',
      'Converts an amount to another currency.',
      contract({ amount: number }),
      {},
    ),
  ];

  test.each([
    ['Book a desk in Oslo', 'desks take<desks'],
    ['Book the desk “Aurora” in Oslo', 'take'],
    ['Find a desk in Oslo', 'desks'],
    ['List the audits of the vendor Acme', 'vendors audits<vendors'],
    ['List the audits and sites of the vendor Acme', 'vendors sites<vendors audits<vendors'],
    ['Calculate the payroll of team “Blue”, then convert the payroll to euros', 'payroll fx<payroll'],
  ])('%s', async (request, graph) => expect(graphOf(await plan(skills, request))).toBe(graph));
});

test('a skill that meaning favours, but that cannot serve, does not shut out one that words would try', async () => {
  const filter = (name) => ({ inputSchema: contract({ [name]: { enum: ['north', 'south'] } }, []) });
  const list = skill('depot.list', 'List depots', 'Lists depots by region.', {
    ...filter('region'),
    tags: ['depot'],
  });
  const volume = skill('volume', 'Total stock volume', 'Adds up stock, and says which depot is biggest.', {
    ...filter('zone'),
    tags: ['stock'],
  });
  const found = (listMatch, volumeMatch) => async () => [
    { capability: list, match: listMatch, wordsMatch: 0.3 },
    { capability: volume, match: volumeMatch, wordsMatch: 0.9 },
  ];
  for (const more of [{ search: found(0.3, 0.9) }, { search: found(0.9, 0.35), byMeaning: true }]) {
    const made = await plan([list, volume], 'Which is our biggest depot?', more);
    expect(made?.steps.map(({ capability }) => capability)).toEqual(['volume']);
  }
});
