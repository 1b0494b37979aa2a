import { randomUUID } from 'node:crypto';
import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';

/** The same plan as a LangGraph graph, checkpointed to PostgreSQL before each next step. */
export async function langGraphRunner(pool, steps, call) {
  const State = Annotation.Root({
    request: Annotation(),
    outputs: Annotation({ reducer: (all, added) => ({ ...all, ...added }), default: () => ({}) }),
  });
  const graph = new StateGraph(State);
  for (const { id, capability, after } of steps) {
    graph.addNode(id, async ({ request, outputs }) => {
      const text = [request, ...after.map((before) => outputs[before])].join('\n\n');
      return { outputs: { [id]: await call(capability, text) } };
    });
  }
  for (const { id, after } of steps) graph.addEdge(after.length > 1 ? after : (after[0] ?? START), id);
  graph.addEdge(steps.at(-1).id, END);

  const checkpointer = new PostgresSaver(pool, undefined, { schema: 'langgraph' });
  await checkpointer.setup();
  const compiled = graph.compile({ checkpointer });
  return async (request) => {
    const options = { configurable: { thread_id: randomUUID() }, durability: 'sync' };
    const { outputs } = await compiled.invoke({ request }, options);
    if (Object.keys(outputs).length !== steps.length) throw new Error('A LangGraph run lost a step.');
  };
}
