import { serveAgent, skill, z } from 'signalbox/kit';

const count = skill({
  id: 'text.count',
  description: 'Counts the words of an article.',
  input: z.object({ article: z.string() }),
  output: z.object({ words: z.int() }),
  costUsd: 0.001,
  run({ article }) {
    const words = article.match(/\S+/g)?.length ?? 0;
    return { data: { words }, text: `${article}\n(${words} words)` };
  },
});

await serveAgent({ name: 'Word counter', description: 'Measures texts.', skills: [count] });
