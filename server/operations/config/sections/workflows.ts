import { command } from '../../../access/command';
import { Refusal } from '../../../domain/errors';
import { MAX_WORKFLOW_BYTES, type StoredWorkflow } from '../../../domain/workflow';
import { lean, writeWorkflow } from '../../../domain/workflow-yaml';
import { retireWorkflow } from '../../../planning/workflows/manage';
import { WORKFLOWS, storeWorkflow } from '../../../planning/workflows/store';
import { bodiesOf, type Section } from '../section';

/** `check-workflows.ts` puts them through the validator, which cannot run inside a transaction. */
export const workflows: Section<'workflows', StoredWorkflow> = {
  name: 'workflows',
  read: (db) => bodiesOf(db, WORKFLOWS),
  toFile: ({ name, description, teamId, useCases, examples, steps }, { team }) => ({
    ...lean({ name, description, team: teamId ? team.nameOf(teamId) : '', useCases, examples }),
    steps: steps.map(lean),
  }),
  fromFile: ({ team, ...workflow }, names) => ({
    ...workflow,
    teamId: team ? names.team.idOf(team, ['team']) : null,
  }),
  save(caller, key, workflow) {
    if (writeWorkflow(workflow).length > MAX_WORKFLOW_BYTES)
      throw new Refusal('too_large', 'A workflow may have 100,000 characters at most.');
    return command(caller, 'workflows.manage', (tx) => storeWorkflow(tx, caller.principal, key, workflow));
  },
  remove: retireWorkflow,
};
