import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** A toy model: each of these topics is one dimension, and other words mean nothing to it. */
const TOPICS = [
  'umbrella weather forecast rain',
  'italian translates languages',
  'cook recipes dinner',
  'plane flights airport',
  'python code bugs',
  'shares stock portfolio',
  'parcel shipment courier',
  'salary payroll wages',
  'dentist teeth',
  'garden roses',
].map((words) => words.split(' '));
const WORDS = ['[UNK]', ...TOPICS.flat()];

const rowOf = (word) => TOPICS.map((topic) => Number(topic.includes(word)));

function embed(input) {
  const rows = (input.toLowerCase().match(/[a-z]+/g) ?? []).map(rowOf);
  return TOPICS.map((_, topic) => rows.reduce((sum, row) => sum + row[topic], 0));
}

// Just enough of Protocol Buffers to write an ONNX graph.
const varint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >>> 7)]);
function field(number, ...values) {
  if (typeof values[0] === 'number') return Buffer.from([...varint(number << 3), ...varint(values[0])]);
  const bytes = Buffer.concat(values.map((value) => Buffer.from(value)));
  return Buffer.concat([Buffer.from([...varint((number << 3) | 2), ...varint(bytes.length)]), bytes]);
}

/** The same model as files: a graph that looks each token up in a table. */
export function toyModelFiles() {
  const [FLOAT, INT64] = [1, 7];
  const port = (number, name, type) => field(number, field(1, name), field(2, field(1, field(1, type))));
  const table = Buffer.from(Float32Array.from(WORDS.flatMap(rowOf)).buffer);
  const graph = field(
    7,
    field(1, field(1, 'table'), field(1, 'input_ids'), field(2, 'states'), field(4, 'Gather')),
    field(2, 'toy'),
    field(
      5,
      field(1, WORDS.length),
      field(1, TOPICS.length),
      field(2, FLOAT),
      field(8, 'table'),
      field(9, table),
    ),
    port(11, 'input_ids', INT64),
    port(12, 'states', FLOAT),
  );
  const vocab = Object.fromEntries(WORDS.map((word, id) => [word, id]));
  const tokenizer = {
    ...{ added_tokens: [], post_processor: null, decoder: null },
    normalizer: { type: 'Lowercase' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    model: { type: 'WordPiece', unk_token: '[UNK]', continuing_subword_prefix: '##', vocab },
  };
  return {
    'onnx/model.onnx': Buffer.concat([field(1, 8), graph, field(8, field(2, 13))]),
    'tokenizer.json': JSON.stringify(tokenizer),
  };
}

/** Serves the toy model on loopback, as an OpenAI-compatible endpoint and as a hub that has `toy/topics`. */
export async function startModelServer() {
  const files = toyModelFiles();
  const server = createServer(async (request, response) => {
    const body = await text(request);
    models.requests.push({ path: request.url, authorization: request.headers.authorization });
    const file = files[request.url.replace('/files/', '')];
    if (models.failWith) response.writeHead(models.failWith).end();
    else if (body.length > 1500) response.writeHead(413).end();
    else if (request.url === '/v1/embeddings') {
      const data = JSON.parse(body).input.map((input, index) => ({ index, embedding: embed(input) }));
      response.end(JSON.stringify({ data: data.reverse() }));
    } else if (request.url.startsWith('/toy/topics/resolve/main/')) {
      response
        .writeHead(302, { location: request.url.replace('/toy/topics/resolve/main/', '/files/') })
        .end();
    } else response.writeHead(file ? 200 : 404).end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const models = {
    origin,
    files,
    requests: [],
    /** An HTTP status with which to answer everything. */
    failWith: null,
    settings: { SIGNALBOX_EMBEDDING_URL: `${origin}/v1`, SIGNALBOX_EMBEDDING_MODEL: 'topics' },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
  return models;
}
