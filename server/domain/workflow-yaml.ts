import { stringify } from 'yaml';
import { orderFault } from './order';
import { MAX_WORKFLOW_BYTES, workflowFileSchema, type WorkflowFile } from './workflow';
import { readYaml, type FileKind, type ReadFile } from './yaml-file';

export { problemSchema, type Problem } from './yaml-file';

export interface ReadWorkflow extends Omit<ReadFile<WorkflowFile>, 'value'> {
  /** Null when the text is not in the shape of a workflow. */
  workflow: WorkflowFile | null;
}

export const WORKFLOW_FILE: FileKind<WorkflowFile> = {
  noun: 'workflow',
  schema: workflowFileSchema,
  maxLength: MAX_WORKFLOW_BYTES,
  someKeys: '“name” and “steps”',
  lists: ['after', 'useCases', 'examples', 'fallbackOrder', 'otherwise'],
  texts: ['id', 'name', 'description', 'capability', 'instruction', 'step', 'path'],
};

/** Reads YAML or JSON, and says on which line each fault is. It knows nothing of the skills that are named. */
export function readWorkflow(source: string): ReadWorkflow {
  const { value: workflow, problems, lineOf } = readYaml(source, WORKFLOW_FILE);
  const disorder = workflow && orderFault(workflow.steps);
  if (disorder)
    problems.push({
      line: lineOf(['steps', disorder.place, disorder.field]),
      message: disorder.message,
      severity: 'error',
    });
  return { workflow, problems, lineOf };
}

const isSet = (value: unknown): boolean =>
  value instanceof Object ? Object.keys(value).length > 0 : value !== '' && value !== false;

/** Leaves out what is empty or at its default. */
export const lean = (fields: object): object =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => isSet(value)));

/** For a workflow that was not saved from a text. */
export function writeWorkflow({ name, description, useCases, examples, steps }: WorkflowFile): string {
  return stringify(
    { ...lean({ name, description }), useCases, examples, steps: steps.map(lean) },
    { aliasDuplicateObjects: false },
  );
}
