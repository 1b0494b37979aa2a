-- For the filters of the list of runs. A request that is answered enters neither, and so pays for neither.
CREATE INDEX "Run_by_reason" ON "Run" (reason, "createdAt", id) WHERE reason <> 'answered';
CREATE INDEX "Run_by_origin" ON "Run" (origin, "createdAt", id) WHERE origin <> 'request';

-- What the oversight rollups have yet to count.
CREATE INDEX "Review_uncounted" ON "Review" ("closedAt") WHERE "closedAt" IS NOT NULL AND NOT counted;

-- For the filters of the list of decisions.
CREATE INDEX "Vote_by_action" ON "Vote" (action, at, id) WHERE action <> 'approve';
