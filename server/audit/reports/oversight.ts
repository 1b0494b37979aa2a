import { boundsOf } from '../population';
import type { Report } from './table';

interface Counts {
  name: string;
  decisions: number;
  approved: number;
  edited: number;
  rejected: number;
  onTime: number;
  seconds: number | null;
  faulty: number;
  caught: number;
  sound: number;
  passed: number;
}

/** Whether review was real: what each reviewer changed, how long they looked, and what they caught. */
export const OVERSIGHT: Report = {
  headings: [
    ...['Reviewer', 'Decisions', 'Approved', 'Edited', 'Rejected', 'On time', 'Median seconds'],
    ...['Faulty seeds', 'Caught', 'Sound seeds', 'Passed'],
  ],
  async *rows({ platform, principal }, filter) {
    const { from, to, teamIds } = boundsOf(principal, filter);
    // A seed is closed by its first vote, so no open one is counted.
    const rows = await platform.db.$queryRaw<Counts[]>`
      SELECT CASE WHEN grouping(p.id) = 1 THEN 'Everyone' ELSE min(p.name) END AS name, grouping(p.id) AS total,
        count(*) FILTER (WHERE s."reviewId" IS NULL)::int AS decisions,
        count(*) FILTER (WHERE s."reviewId" IS NULL AND v.action = 'approve')::int AS approved,
        count(*) FILTER (WHERE s."reviewId" IS NULL AND v.action = 'edit')::int AS edited,
        count(*) FILTER (WHERE s."reviewId" IS NULL AND v.action = 'reject')::int AS rejected,
        count(*) FILTER (WHERE s."reviewId" IS NULL AND v.at <= w."dueAt")::int AS "onTime",
        percentile_cont(0.5) WITHIN GROUP (ORDER BY v."tookMs") FILTER (WHERE s."reviewId" IS NULL) / 1000 AS seconds,
        count(s.correct) FILTER (WHERE s.fault IS NOT NULL)::int AS faulty,
        count(*) FILTER (WHERE s.fault IS NOT NULL AND s.correct)::int AS caught,
        count(s.correct) FILTER (WHERE s.fault IS NULL)::int AS sound,
        count(*) FILTER (WHERE s.fault IS NULL AND s.correct)::int AS passed
      FROM "Vote" v JOIN "Review" w ON w.id = v."reviewId" JOIN "Principal" p ON p.id = v."personId"
        LEFT JOIN "Seed" s ON s."reviewId" = w.id
      WHERE v.at >= ${from ?? '-infinity'}::text::timestamptz AND v.at < ${to ?? 'infinity'}::text::timestamptz
        AND (${!teamIds} OR w."teamId" = ANY(${teamIds ?? []}::uuid[]))
      GROUP BY ROLLUP (p.id) HAVING count(*) > 0 ORDER BY total DESC, name`;
    yield rows.map((row) => [
      ...[row.name, row.decisions, row.approved, row.edited, row.rejected, row.onTime],
      ...[
        row.seconds === null ? null : Number(row.seconds.toFixed(1)),
        row.faulty,
        row.caught,
        row.sound,
        row.passed,
      ],
    ]);
  },
};
