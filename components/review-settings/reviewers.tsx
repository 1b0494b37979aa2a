import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useTeamOptions } from '@/components/client/use-teams';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox } from '@/components/ui/field';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { AwayField, awayUntilOf } from '@/components/queue/away';
import { ListField } from './inputs';
import { ReviewerBadges, type Reviewer } from './reviewer-badges';

export function Reviewers(): ReactNode {
  const reviewers = useQuery(trpc.queues.reviewers.queryOptions());
  const teams = useTeamOptions();
  const [editing, setEditing] = useState<Reviewer | null>(null);
  return (
    <Card
      flush
      title="Reviewers"
      description="Everyone who may decide items. An admin sets roles and teams under People."
    >
      <Loaded query={reviewers}>
        {({ items }) => (
          <Table
            label="Reviewers"
            rows={items}
            rowKey={({ id }) => id}
            columns={[
              {
                header: 'Name',
                cell: (reviewer) => (
                  <div className="flex flex-wrap items-center gap-1">
                    <span className="mr-1 font-medium wrap-anywhere">{reviewer.name}</span>
                    <ReviewerBadges reviewer={reviewer} />
                  </div>
                ),
              },
              {
                header: 'Teams',
                className: 'max-w-80 max-md:hidden',
                cell: ({ teamIds }) => (
                  <p className="line-clamp-2">
                    {teams.flatMap(({ value, label }) => (teamIds.includes(value) ? label : [])).join(', ')}
                  </p>
                ),
              },
              {
                header: 'Skills',
                cell: ({ skills }) => (
                  <div className="flex flex-wrap gap-1">
                    {skills.length === 0 && <span className="text-muted">None</span>}
                    {skills.map((skill) => (
                      <Badge key={skill}>{skill}</Badge>
                    ))}
                  </div>
                ),
              },
              {
                header: 'Actions',
                hideHeader: true,
                numeric: true,
                cell: (reviewer) => (
                  <Button size="sm" aria-label={`Edit ${reviewer.name}`} onClick={() => setEditing(reviewer)}>
                    Edit
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {editing && <ReviewerDialog reviewer={editing} onClose={() => setEditing(null)} />}
    </Card>
  );
}

function ReviewerDialog({ reviewer, onClose }: { reviewer: Reviewer; onClose: () => void }): ReactNode {
  const [skills, setSkills] = useState(reviewer.skills);
  const [needsSecond, setNeedsSecond] = useState(reviewer.needsSecond);
  const change = useMutation(
    trpc.queues.changeReviewer.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title={reviewer.name}
      submitLabel="Save"
      mutation={change}
      onClose={onClose}
      onSubmit={(form) =>
        change.mutate({ id: reviewer.id, skills, needsSecond, awayUntil: awayUntilOf(form) })
      }
    >
      <ListField
        label="Skills"
        hint="With commas between them. A routing rule can require them."
        value={skills}
        onChange={setSkills}
      />
      <AwayField until={reviewer.awayUntil} optional />
      <Checkbox
        label="Require a second approver"
        hint="Someone else must also approve whatever they approve."
        checked={needsSecond}
        onChange={setNeedsSecond}
      />
    </FormDialog>
  );
}
