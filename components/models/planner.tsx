import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card, Fact, Facts } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Textarea } from '@/components/ui/field';
import { Loaded } from '@/components/ui/states';
import { toast } from '@/components/ui/toast';
import { MAX_PROMPT_LENGTH, type PlannerPrompt } from '@/server/domain/planner-prompt';
import { MODES, priorityModeSchema, routeFor } from '@/server/domain/priority-mode';
import type { Overview } from './types';

function PlannerDialog(props: {
  saved: PlannerPrompt & { standardText: string };
  onClose: () => void;
}): ReactNode {
  const { saved, onClose } = props;
  const [enabled, setEnabled] = useState(saved.enabled);
  const [text, setText] = useState(saved.text);
  const save = useMutation(
    trpc.models.savePlannerPrompt.mutationOptions({
      meta: { inlineError: true },
      onSuccess({ version }) {
        toast(`Saved as version ${version}.`);
        onClose();
      },
    }),
  );
  return (
    <FormDialog
      title="Planning with a model"
      description="New runs use the new version. Runs that have begun keep theirs."
      submitLabel="Save new version"
      mutation={save}
      onClose={onClose}
      onSubmit={() => save.mutate({ enabled, text })}
    >
      <Checkbox
        label="Let a model plan"
        hint="It is sent the request and the cards of the skills that bear on it."
        checked={enabled}
        onChange={setEnabled}
      />
      <Field
        label="Prompt"
        hint="Whatever it says, every plan is checked against the request and the run’s limits."
      >
        <Textarea
          rows={14}
          value={text}
          onChange={(event) => setText(event.target.value)}
          maxLength={MAX_PROMPT_LENGTH}
          required
        />
      </Field>
      {text !== saved.standardText && (
        <Button size="sm" className="justify-self-start" onClick={() => setText(saved.standardText)}>
          Restore the standard prompt
        </Button>
      )}
    </FormDialog>
  );
}

export function Planner({ routes }: Overview): ReactNode {
  const query = useQuery(trpc.models.plannerPrompt.queryOptions(undefined, { meta: { live: ['policy'] } }));
  const [editing, setEditing] = useState(false);
  const keys = routes.map(({ key }) => key);
  return (
    <Card
      title="Planning"
      description="A model plans what no workflow or cached plan serves. When it fails or costs too much, the built-in planner does."
      actions={
        query.data && (
          <Button aria-label="Edit planning" onClick={() => setEditing(true)}>
            Edit
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {(saved) => (
          <Facts>
            {priorityModeSchema.options.map((mode) => {
              const route = routeFor(mode, keys);
              const why = saved.enabled
                ? `there is no route “${MODES[mode].routes[0]}”`
                : 'models are switched off';
              return (
                <Fact key={mode} label={MODES[mode].label}>
                  {saved.enabled && route ? `The route “${route}”` : `The built-in planner: ${why}`}
                </Fact>
              );
            })}
            <Fact label="Prompt">
              {saved.text === saved.standardText ? 'Standard' : 'Edited'}, version {saved.version}
              {editing && <PlannerDialog saved={saved} onClose={() => setEditing(false)} />}
            </Fact>
          </Facts>
        )}
      </Loaded>
    </Card>
  );
}
