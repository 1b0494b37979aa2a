CREATE UNIQUE INDEX "Candidate_open" ON "Candidate" ((true)) WHERE "closedAt" IS NULL;
CREATE UNIQUE INDEX "Canary_running" ON "Canary" ((true)) WHERE "endedAt" IS NULL;
