// It imports only types from the server's folders, whose schemas would double the time that it takes to start.
import { text } from 'node:stream/consumers';
import type { RunView } from '../runs/read/get';
import { printable } from './printable';
import { CommandFailure, readTextFile, type Exit, type Remote } from './remote';

export interface RunOptions {
  input?: string;
  useCase?: string;
  workflow?: string;
  budget?: string;
  caseKey?: string;
  idempotencyKey?: string;
  follow?: string;
  reply?: string;
  wait?: boolean;
}

async function inputOf(given: string): Promise<object> {
  const json = given.startsWith('@') ? await readTextFile(given.slice(1)) : given;
  try {
    const input: unknown = JSON.parse(json.trim());
    if (input instanceof Object && !Array.isArray(input)) return input;
  } catch {
    // Said below.
  }
  throw new CommandFailure('invalid', '--input must be a JSON object, or @ and a file that holds one.');
}

async function begin(
  server: Remote,
  words: string[],
  options: RunOptions,
): Promise<RunView | { id: string }> {
  const { follow, reply, useCase, workflow, budget, caseKey, idempotencyKey } = options;
  const request = words.join(' ') === '-' ? await text(process.stdin) : words.join(' ');
  const input = options.input === undefined ? undefined : await inputOf(options.input);
  if (follow) {
    if (request) throw new CommandFailure('invalid', '--follow takes no request.');
    return { id: follow };
  }
  if (reply) {
    const path = `/runs/${encodeURIComponent(reply)}`;
    const before = await server.call<RunView>('GET', path);
    await server.call('POST', `${path}/reply`, {
      questionId: before.questions[0]?.id,
      text: request,
      values: input,
    });
    return before;
  }
  if (!request.trim())
    throw new CommandFailure('invalid', 'Say what is wanted, as in: signalbox run "Where is order 1001?"');
  if (budget !== undefined && !/^\d*\.?\d+$/.test(budget))
    throw new CommandFailure('invalid', '--budget must be an amount of dollars, such as 0.5.');
  const body = { request, input, useCase, workflow, caseKey, budgetUsd: budget && Number(budget) };
  return server.use(
    (client) => client.call('POST /runs', body, { idempotencyKey }) as Promise<{ id: string }>,
  );
}

function replyTo(schema: RunView['questions'][number]['schema']): string {
  const fields = Array.isArray(schema?.required) ? schema.required : [];
  return schema
    ? `--input '{${fields.map((field) => `${JSON.stringify(field)}: VALUE`).join(', ')}}'`
    : 'TEXT';
}

function linesOf(run: RunView): string[] {
  const { id, status, endedAt, answer, explanation, missing, nearest, questions, reviews } = run;
  const near = nearest.map(({ skillName, agentName, why }) => `  ${skillName} by ${agentName}: ${why}`);
  if (endedAt)
    return [
      ...(answer ?? explanation ?? status).split('\n'),
      ...missing,
      ...(answer === null && near.length > 0 ? ['The nearest skills:', ...near] : []),
    ];
  const [question] = questions;
  if (question)
    return [question.text, `Answer with: signalbox run --reply ${id} ${replyTo(question.schema)}`];
  return [
    ...reviews.flatMap(({ staffingProblem }) => staffingProblem ?? []),
    `The run waits for a person. Go on with: signalbox run --follow ${id}`,
  ];
}

/** The log goes to standard error, so that standard output holds the answer alone. */
export async function run(server: Remote, words: string[], options: RunOptions): Promise<Exit> {
  const before = await begin(server, words, options);
  const answered = 'questions' in before ? before.questions[0]?.id : undefined;
  if (!server.json) console.error(`Run ${printable(before.id)}`);
  const last = await server.use(async (client) => {
    for await (const event of client.events(before.id)) {
      if (event.type === 'log') {
        if (server.json) console.error(JSON.stringify(event.data));
        else
          console.error(
            `${new Date(event.data.at).toTimeString().slice(0, 8)}  ${printable(event.data.text)}`,
          );
        continue;
      }
      const now = event.data as RunView;
      const asks = now.questions.some(({ id }) => id !== answered);
      const held = now.status === 'waiting_review' || (now.status === 'waiting_input' && now.paused);
      if (now.endedAt || (!options.wait && (asks || held))) return now;
    }
    throw new CommandFailure('unreachable', 'The stream closed before the run ended.');
  });
  server.print(last, linesOf(last));
  if (!last.endedAt) return 'waiting';
  return last.status === 'completed' ? 'ok' : 'no';
}
