-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "PrincipalKind" AS ENUM ('person', 'key', 'agent', 'end_user', 'system');

-- CreateEnum
CREATE TYPE "AgentKind" AS ENUM ('agent', 'tool_server');

-- CreateEnum
CREATE TYPE "VersionStatus" AS ENUM ('active', 'deprecated', 'retired');

-- CreateEnum
CREATE TYPE "BreakerState" AS ENUM ('healthy', 'degraded', 'open', 'trial');

-- CreateEnum
CREATE TYPE "CapabilityKind" AS ENUM ('skill', 'tool');

-- CreateEnum
CREATE TYPE "ReviewKind" AS ENUM ('approval', 'widen', 'unknown_outcome', 'referral', 'sample');

-- CreateEnum
CREATE TYPE "ReviewState" AS ENUM ('open', 'held', 'decided', 'expired', 'withdrawn');

-- CreateEnum
CREATE TYPE "WaitKind" AS ENUM ('review', 'input', 'remote_task', 'child', 'timer', 'pause');

-- CreateTable
CREATE TABLE "Team" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "useCaseKey" TEXT NOT NULL DEFAULT 'general',
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Team_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Principal" (
    "id" UUID NOT NULL,
    "kind" "PrincipalKind" NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT,
    "passwordHash" TEXT,
    "roles" TEXT[],
    "grants" TEXT[],
    "teamId" UUID NOT NULL,
    "otherTeamIds" UUID[],
    "groups" TEXT[],
    "ssoIssuer" TEXT,
    "ssoSubject" TEXT,
    "followsGroups" BOOLEAN NOT NULL DEFAULT false,
    "scopes" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "lastUsedAt" TIMESTAMPTZ(3),
    "attributes" JSONB NOT NULL DEFAULT '{}',
    "useCaseKeys" TEXT[],
    "onBehalfOfId" UUID,
    "externalId" TEXT,
    "vouchesFor" JSONB,
    "expiresAt" TIMESTAMPTZ(3),
    "auditScope" JSONB,
    "disabledAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Principal_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApiKey" (
    "principalId" UUID NOT NULL,
    "hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "bootstrap" BOOLEAN NOT NULL DEFAULT false,
    "expiresAt" TIMESTAMPTZ(3),

    CONSTRAINT "ApiKey_pkey" PRIMARY KEY ("principalId")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" UUID NOT NULL,
    "hash" TEXT NOT NULL,
    "principalId" UUID NOT NULL,
    "method" TEXT NOT NULL,
    "address" TEXT,
    "browser" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AccountLink" (
    "principalId" UUID NOT NULL,
    "hash" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AccountLink_pkey" PRIMARY KEY ("principalId")
);

-- CreateTable
CREATE TABLE "Throttle" (
    "key" TEXT NOT NULL,
    "taken" INTEGER NOT NULL,
    "endsAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Throttle_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "SsoRequest" (
    "id" UUID NOT NULL,
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "groups" TEXT[],
    "verified" BOOLEAN NOT NULL,
    "principalId" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SsoRequest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignInPolicy" (
    "id" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "body" JSONB NOT NULL,

    CONSTRAINT "SignInPolicy_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SsoTrouble" (
    "id" INTEGER NOT NULL,
    "cause" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SsoTrouble_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Installation" (
    "id" INTEGER NOT NULL,
    "keyFingerprint" TEXT NOT NULL,
    "setupTokenHash" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Installation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Budget" (
    "id" UUID NOT NULL,
    "scope" TEXT NOT NULL,
    "targetId" TEXT NOT NULL,
    "period" TEXT NOT NULL,
    "zone" TEXT NOT NULL,
    "limitMicros" BIGINT,
    "limitTokens" BIGINT,
    "limitCalls" INTEGER,
    "warnPercent" INTEGER NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Budget_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "micros" BIGINT NOT NULL DEFAULT 0,
    "tokens" BIGINT NOT NULL DEFAULT 0,
    "calls" INTEGER NOT NULL DEFAULT 0,
    "heldMicros" BIGINT NOT NULL DEFAULT 0,
    "heldTokens" BIGINT NOT NULL DEFAULT 0,
    "closed" BOOLEAN NOT NULL DEFAULT false,
    "fallback" BOOLEAN NOT NULL DEFAULT false,
    "refused" BOOLEAN NOT NULL DEFAULT false,
    "told" INTEGER NOT NULL DEFAULT 0,
    "keepUntil" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Hold" (
    "id" TEXT NOT NULL,
    "accounts" TEXT[],
    "micros" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "callKey" TEXT,
    "attempt" INTEGER,
    "runId" UUID,
    "record" JSON,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Hold_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SpendRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "teamId" UUID NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "meteredMicros" BIGINT NOT NULL,
    "declaredMicros" BIGINT NOT NULL,
    "estimatedMicros" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "promptTokens" BIGINT NOT NULL,
    "cachedTokens" BIGINT NOT NULL,
    "repeatedTokens" BIGINT NOT NULL,
    "repeatedMicros" BIGINT NOT NULL,
    "overcharges" INTEGER NOT NULL,

    CONSTRAINT "SpendRollup_pkey" PRIMARY KEY ("minutes","at","teamId","useCaseKey","agentId","model","source")
);

-- CreateTable
CREATE TABLE "TeamSpendRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "teamId" UUID NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "meteredMicros" BIGINT NOT NULL,
    "declaredMicros" BIGINT NOT NULL,
    "estimatedMicros" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "promptTokens" BIGINT NOT NULL,
    "cachedTokens" BIGINT NOT NULL,
    "repeatedTokens" BIGINT NOT NULL,
    "repeatedMicros" BIGINT NOT NULL,
    "overcharges" INTEGER NOT NULL,

    CONSTRAINT "TeamSpendRollup_pkey" PRIMARY KEY ("minutes","at","teamId","useCaseKey","model","source")
);

-- CreateTable
CREATE TABLE "AgentSpendRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "agentId" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "meteredMicros" BIGINT NOT NULL,
    "declaredMicros" BIGINT NOT NULL,
    "estimatedMicros" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,
    "promptTokens" BIGINT NOT NULL,
    "cachedTokens" BIGINT NOT NULL,
    "repeatedTokens" BIGINT NOT NULL,
    "repeatedMicros" BIGINT NOT NULL,
    "overcharges" INTEGER NOT NULL,

    CONSTRAINT "AgentSpendRollup_pkey" PRIMARY KEY ("minutes","at","agentId","source")
);

-- CreateTable
CREATE TABLE "CaseRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "teamId" UUID NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "resolved" INTEGER NOT NULL,

    CONSTRAINT "CaseRollup_pkey" PRIMARY KEY ("minutes","at","teamId","useCaseKey")
);

-- CreateTable
CREATE TABLE "ResolvedCase" (
    "caseId" UUID NOT NULL,
    "runId" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "teamId" UUID NOT NULL,
    "useCaseKey" TEXT NOT NULL,

    CONSTRAINT "ResolvedCase_pkey" PRIMARY KEY ("caseId")
);

-- CreateTable
CREATE TABLE "Event" (
    "id" BIGSERIAL NOT NULL,
    "stream" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "runId" UUID,
    "hash" TEXT NOT NULL,
    "body" JSON NOT NULL,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Payload" (
    "id" UUID NOT NULL,
    "ciphertext" BYTEA NOT NULL,
    "salt" BYTEA NOT NULL,
    "retention" TEXT NOT NULL,
    "caseId" UUID,
    "runId" UUID,
    "subjects" TEXT[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Payload_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "EventCursor" (
    "name" TEXT NOT NULL,
    "position" JSONB NOT NULL,

    CONSTRAINT "EventCursor_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Leaf" (
    "index" BIGINT NOT NULL,
    "stream" TEXT NOT NULL,
    "openedAt" TIMESTAMPTZ(3),
    "entry" TEXT NOT NULL,
    "hashes" BYTEA NOT NULL,

    CONSTRAINT "Leaf_pkey" PRIMARY KEY ("index")
);

-- CreateTable
CREATE TABLE "LogHead" (
    "id" INTEGER NOT NULL,
    "checkpoint" JSONB NOT NULL,

    CONSTRAINT "LogHead_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RunTag" (
    "tag" TEXT NOT NULL,
    "runId" UUID NOT NULL,

    CONSTRAINT "RunTag_pkey" PRIMARY KEY ("runId","tag")
);

-- CreateTable
CREATE TABLE "Expiry" (
    "runId" UUID NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "next" TEXT NOT NULL,
    "endedAt" TIMESTAMPTZ(3) NOT NULL,
    "notBefore" TIMESTAMPTZ(3) NOT NULL,
    "collectedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Expiry_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "LegalHold" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "caseId" UUID,
    "teamId" UUID,
    "principalId" UUID,
    "from" TIMESTAMPTZ(3),
    "to" TIMESTAMPTZ(3),
    "authorId" UUID NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "releasedAt" TIMESTAMPTZ(3),

    CONSTRAINT "LegalHold_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "EvidenceExport" (
    "id" UUID NOT NULL,
    "principalId" UUID NOT NULL,
    "logSize" BIGINT NOT NULL,
    "runs" INTEGER NOT NULL,
    "runsDone" INTEGER NOT NULL DEFAULT 0,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "EvidenceExport_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "IntegrityAlert" (
    "id" UUID NOT NULL,
    "problem" TEXT NOT NULL,
    "foundAt" TIMESTAMPTZ(3) NOT NULL,
    "acknowledgedAt" TIMESTAMPTZ(3),

    CONSTRAINT "IntegrityAlert_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SelfCheck" (
    "id" INTEGER NOT NULL,
    "nextLeaf" BIGINT NOT NULL DEFAULT 0,
    "completedAt" TIMESTAMPTZ(3),
    "publishedAt" TIMESTAMPTZ(3),
    "publishError" TEXT,

    CONSTRAINT "SelfCheck_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "FormerTerms" (
    "id" BIGSERIAL NOT NULL,
    "capabilityId" UUID NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,
    "terms" JSON NOT NULL,

    CONSTRAINT "FormerTerms_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "UsageRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "agentId" UUID NOT NULL,
    "teamId" UUID NOT NULL,
    "shape" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "successes" INTEGER NOT NULL,
    "failures" INTEGER NOT NULL,
    "costMicros" BIGINT NOT NULL,
    "latencyMs" BIGINT NOT NULL,
    "found" INTEGER NOT NULL,
    "picked" INTEGER NOT NULL,
    "lostOnReliability" INTEGER NOT NULL,
    "lostOnPrice" INTEGER NOT NULL,
    "lostOnHealth" INTEGER NOT NULL,
    "nearMisses" INTEGER NOT NULL,

    CONSTRAINT "UsageRollup_pkey" PRIMARY KEY ("minutes","at","agentId","teamId","shape")
);

-- CreateTable
CREATE TABLE "RunRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "teamId" UUID NOT NULL,
    "shape" TEXT NOT NULL,
    "runs" INTEGER NOT NULL,
    "completed" INTEGER NOT NULL,
    "unserved" INTEGER NOT NULL,
    "spentMicros" BIGINT NOT NULL,

    CONSTRAINT "RunRollup_pkey" PRIMARY KEY ("minutes","at","teamId","shape")
);

-- CreateTable
CREATE TABLE "HandoffRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "teamId" UUID NOT NULL,
    "fromAgentId" UUID NOT NULL,
    "toAgentId" UUID NOT NULL,
    "handoffs" INTEGER NOT NULL,

    CONSTRAINT "HandoffRollup_pkey" PRIMARY KEY ("minutes","at","teamId","fromAgentId","toAgentId")
);

-- CreateTable
CREATE TABLE "PlanShape" (
    "shape" TEXT NOT NULL,
    "steps" JSONB NOT NULL,

    CONSTRAINT "PlanShape_pkey" PRIMARY KEY ("shape")
);

-- CreateTable
CREATE TABLE "VoteRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "queueKey" TEXT NOT NULL,
    "teamId" UUID NOT NULL,
    "personId" UUID NOT NULL,
    "decisions" INTEGER NOT NULL,
    "onTime" INTEGER NOT NULL,
    "judged" INTEGER NOT NULL,
    "approved" INTEGER NOT NULL,
    "edited" INTEGER NOT NULL,
    "rejected" INTEGER NOT NULL,
    "challenged" INTEGER NOT NULL,
    "pairs" INTEGER NOT NULL,
    "agreed" INTEGER NOT NULL,
    "seconded" INTEGER NOT NULL,
    "upheld" INTEGER NOT NULL,
    "faulty" INTEGER NOT NULL,
    "caught" INTEGER NOT NULL,
    "sound" INTEGER NOT NULL,
    "passed" INTEGER NOT NULL,

    CONSTRAINT "VoteRollup_pkey" PRIMARY KEY ("minutes","at","queueKey","teamId","personId")
);

-- CreateTable
CREATE TABLE "ClosureRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "queueKey" TEXT NOT NULL,
    "teamId" UUID NOT NULL,
    "onTime" INTEGER NOT NULL,
    "late" INTEGER NOT NULL,
    "expired" INTEGER NOT NULL,

    CONSTRAINT "ClosureRollup_pkey" PRIMARY KEY ("minutes","at","queueKey","teamId")
);

-- CreateTable
CREATE TABLE "DurationRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "queueKey" TEXT NOT NULL,
    "teamId" UUID NOT NULL,
    "personId" TEXT NOT NULL,
    "bin" INTEGER NOT NULL,
    "times" INTEGER NOT NULL,
    "totalMs" BIGINT NOT NULL,

    CONSTRAINT "DurationRollup_pkey" PRIMARY KEY ("minutes","at","queueKey","teamId","personId","bin")
);

-- CreateTable
CREATE TABLE "AgentRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "agentId" UUID NOT NULL,
    "calls" INTEGER NOT NULL,
    "successes" INTEGER NOT NULL,
    "failures" INTEGER NOT NULL,
    "costMicros" BIGINT NOT NULL,
    "latencyMs" BIGINT NOT NULL,
    "found" INTEGER NOT NULL,
    "picked" INTEGER NOT NULL,
    "lostOnReliability" INTEGER NOT NULL,
    "lostOnPrice" INTEGER NOT NULL,
    "lostOnHealth" INTEGER NOT NULL,
    "nearMisses" INTEGER NOT NULL,

    CONSTRAINT "AgentRollup_pkey" PRIMARY KEY ("minutes","at","agentId")
);

-- CreateTable
CREATE TABLE "AgentTeamRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "agentId" UUID NOT NULL,
    "teamId" UUID NOT NULL,
    "calls" INTEGER NOT NULL,
    "successes" INTEGER NOT NULL,
    "costMicros" BIGINT NOT NULL,

    CONSTRAINT "AgentTeamRollup_pkey" PRIMARY KEY ("minutes","at","agentId","teamId")
);

-- CreateTable
CREATE TABLE "AgentShapeRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "agentId" UUID NOT NULL,
    "shape" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,

    CONSTRAINT "AgentShapeRollup_pkey" PRIMARY KEY ("minutes","at","agentId","shape")
);

-- CreateTable
CREATE TABLE "AgentPairRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "fromAgentId" UUID NOT NULL,
    "toAgentId" UUID NOT NULL,
    "handoffs" INTEGER NOT NULL,

    CONSTRAINT "AgentPairRollup_pkey" PRIMARY KEY ("minutes","at","fromAgentId","toAgentId")
);

-- CreateTable
CREATE TABLE "Document" (
    "id" SERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "format" TEXT NOT NULL,
    "payloadId" UUID,
    "digest" TEXT,
    "passageCount" INTEGER NOT NULL,
    "ownerId" UUID NOT NULL,
    "teamId" UUID NOT NULL,
    "domain" TEXT NOT NULL,
    "effectiveOn" TEXT NOT NULL,
    "expiresOn" TEXT,
    "supersedes" TEXT[],
    "supersededOn" TEXT,
    "reviewEveryDays" INTEGER,
    "reviewedOn" TEXT NOT NULL,
    "reviewDueOn" TEXT,
    "remindedAt" TIMESTAMPTZ(3),
    "withdrawnAt" TIMESTAMPTZ(3),
    "withdrawnFor" TEXT,
    "embeddedWith" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Document_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Passage" (
    "id" SERIAL NOT NULL,
    "documentId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "terms" INTEGER[],
    "weights" REAL[],
    "sealed" BYTEA NOT NULL,

    CONSTRAINT "Passage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Term" (
    "id" INTEGER NOT NULL,
    "passages" INTEGER NOT NULL,

    CONSTRAINT "Term_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PassageVector" (
    "passageId" INTEGER NOT NULL,
    "documentId" INTEGER NOT NULL,
    "model" TEXT NOT NULL,
    "embedding" vector NOT NULL,

    CONSTRAINT "PassageVector_pkey" PRIMARY KEY ("passageId")
);

-- CreateTable
CREATE TABLE "Citation" (
    "documentId" INTEGER NOT NULL,
    "runId" UUID NOT NULL,
    "stepId" TEXT NOT NULL,

    CONSTRAINT "Citation_pkey" PRIMARY KEY ("runId","stepId","documentId")
);

-- CreateTable
CREATE TABLE "MemoryItem" (
    "id" UUID NOT NULL,
    "subjectKey" TEXT NOT NULL,
    "payloadId" UUID NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "teamId" UUID NOT NULL,
    "runId" UUID NOT NULL,
    "caseId" UUID NOT NULL,
    "agentId" UUID,
    "documentKey" TEXT,
    "basis" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "correctedAt" TIMESTAMPTZ(3),
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "MemoryItem_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "MemoryRead" (
    "itemId" UUID NOT NULL,
    "runId" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "MemoryRead_pkey" PRIMARY KEY ("itemId","runId")
);

-- CreateTable
CREATE TABLE "Upstream" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "baseUrl" TEXT NOT NULL,
    "sealedKey" BYTEA,
    "selfHosted" BOOLEAN NOT NULL,
    "prices" JSONB NOT NULL DEFAULT '[]',
    "models" TEXT[],
    "testedAt" TIMESTAMPTZ(3),
    "testError" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Upstream_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ModelKey" (
    "id" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "ModelKey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Notice" (
    "id" UUID NOT NULL,
    "recipientId" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "readAt" TIMESTAMPTZ(3),

    CONSTRAINT "Notice_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "NoticePreference" (
    "personId" UUID NOT NULL,
    "email" BOOLEAN NOT NULL,

    CONSTRAINT "NoticePreference_pkey" PRIMARY KEY ("personId")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "host" TEXT NOT NULL,
    "format" TEXT NOT NULL,
    "queueKeys" TEXT[],
    "endStates" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "useCaseKeys" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "lastAttemptAt" TIMESTAMPTZ(3),
    "lastError" TEXT,

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "WebhookAttempt" (
    "id" UUID NOT NULL,
    "webhookId" UUID NOT NULL,
    "deliveryId" UUID NOT NULL,
    "type" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "tookMs" INTEGER NOT NULL,
    "status" INTEGER,
    "error" TEXT,

    CONSTRAINT "WebhookAttempt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CallRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "capabilityId" TEXT NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "failures" INTEGER NOT NULL,
    "refused" INTEGER NOT NULL,
    "brokenHandoffs" INTEGER NOT NULL,
    "latencyMs" BIGINT NOT NULL,

    CONSTRAINT "CallRollup_pkey" PRIMARY KEY ("minutes","at","capabilityId","useCaseKey")
);

-- CreateTable
CREATE TABLE "ModelRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "route" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "failures" INTEGER NOT NULL,
    "requests" INTEGER NOT NULL,
    "triggers" INTEGER NOT NULL,
    "latencyMs" BIGINT NOT NULL,
    "tokens" BIGINT NOT NULL,

    CONSTRAINT "ModelRollup_pkey" PRIMARY KEY ("minutes","at","route","agentId","useCaseKey")
);

-- CreateTable
CREATE TABLE "OutcomeRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "started" INTEGER NOT NULL,
    "completed" INTEGER NOT NULL,
    "refused" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "referred" INTEGER NOT NULL,
    "policy_conflict" INTEGER NOT NULL,
    "expired" INTEGER NOT NULL,
    "cancelled" INTEGER NOT NULL,
    "stopped" INTEGER NOT NULL,
    "diverted" INTEGER NOT NULL,
    "plans" INTEGER NOT NULL,
    "steps" INTEGER NOT NULL,
    "fanOut" INTEGER NOT NULL,

    CONSTRAINT "OutcomeRollup_pkey" PRIMARY KEY ("minutes","at","useCaseKey")
);

-- CreateTable
CREATE TABLE "ReviewRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "queueKey" TEXT NOT NULL,
    "priority" TEXT NOT NULL,
    "opened" INTEGER NOT NULL,
    "decided" INTEGER NOT NULL,
    "votes" INTEGER NOT NULL,
    "timedVotes" INTEGER NOT NULL,
    "tookMs" BIGINT NOT NULL,
    "tookSquares" BIGINT NOT NULL,

    CONSTRAINT "ReviewRollup_pkey" PRIMARY KEY ("minutes","at","useCaseKey","queueKey","priority")
);

-- CreateTable
CREATE TABLE "OutputRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "agentId" UUID NOT NULL,
    "skill" TEXT NOT NULL,
    "dimension" TEXT NOT NULL,
    "bin" TEXT NOT NULL,
    "outputs" INTEGER NOT NULL,

    CONSTRAINT "OutputRollup_pkey" PRIMARY KEY ("minutes","at","agentId","skill","dimension","bin")
);

-- CreateTable
CREATE TABLE "Process" (
    "id" UUID NOT NULL,
    "host" TEXT NOT NULL,
    "pid" INTEGER NOT NULL,
    "version" TEXT NOT NULL,
    "slots" INTEGER,
    "heldRuns" INTEGER NOT NULL,
    "busy" DOUBLE PRECISION NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "seenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Process_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Boundary" (
    "key" TEXT NOT NULL,
    "decisionOwnerId" UUID,
    "runtimeOwnerId" UUID,
    "evidenceOwnerId" UUID,
    "runbookUrl" TEXT,
    "queueKey" TEXT,

    CONSTRAINT "Boundary_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "AlertRule" (
    "metric" TEXT NOT NULL,
    "subjectId" TEXT NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "threshold" DOUBLE PRECISION NOT NULL,
    "windowMinutes" INTEGER NOT NULL,
    "minCount" INTEGER NOT NULL,

    CONSTRAINT "AlertRule_pkey" PRIMARY KEY ("metric","subjectId")
);

-- CreateTable
CREATE TABLE "Alert" (
    "id" UUID NOT NULL,
    "metric" TEXT NOT NULL,
    "subjectId" TEXT NOT NULL,
    "boundary" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "raisedAt" TIMESTAMPTZ(3) NOT NULL,
    "seenAt" TIMESTAMPTZ(3) NOT NULL,
    "escalatedAt" TIMESTAMPTZ(3),
    "acknowledgedAt" TIMESTAMPTZ(3),
    "acknowledgedById" UUID,
    "resolvedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Alert_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StatedLimit" (
    "measure" TEXT NOT NULL,
    "targetId" TEXT NOT NULL,
    "amount" INTEGER NOT NULL,

    CONSTRAINT "StatedLimit_pkey" PRIMARY KEY ("measure","targetId")
);

-- CreateTable
CREATE TABLE "PlanTemplate" (
    "id" UUID NOT NULL,
    "teamId" UUID NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "shape" TEXT NOT NULL,
    "steps" JSONB NOT NULL,
    "families" TEXT[],
    "status" TEXT NOT NULL,
    "pinned" BOOLEAN NOT NULL DEFAULT false,
    "record" JSONB NOT NULL,
    "uses" INTEGER NOT NULL DEFAULT 0,
    "lastUsedAt" TIMESTAMPTZ(3),
    "workflowKey" TEXT,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "changedIn" BIGINT NOT NULL DEFAULT ((pg_current_xact_id())::text)::bigint,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "PlanTemplate_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TemplateExample" (
    "payloadId" UUID NOT NULL,
    "templateId" UUID NOT NULL,
    "against" BOOLEAN NOT NULL,
    "model" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "TemplateExample_pkey" PRIMARY KEY ("payloadId")
);

-- CreateTable
CREATE TABLE "TemplateNews" (
    "id" BIGSERIAL NOT NULL,
    "runId" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "news" JSONB NOT NULL,

    CONSTRAINT "TemplateNews_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PlanningRollup" (
    "minutes" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "teamId" UUID NOT NULL,
    "plans" INTEGER NOT NULL,
    "hits" INTEGER NOT NULL,
    "planningMicros" BIGINT NOT NULL,
    "savedMicros" BIGINT NOT NULL,

    CONSTRAINT "PlanningRollup_pkey" PRIMARY KEY ("minutes","at","teamId")
);

-- CreateTable
CREATE TABLE "Release" (
    "id" SERIAL NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Release_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Configuration" (
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "releaseId" INTEGER NOT NULL,
    "body" JSONB,
    "authorId" UUID NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Configuration_pkey" PRIMARY KEY ("kind","key","version")
);

-- CreateTable
CREATE TABLE "StopSwitch" (
    "id" UUID NOT NULL,
    "scope" TEXT NOT NULL,
    "targetId" TEXT,
    "queueKey" TEXT,
    "upstreamId" UUID,
    "model" TEXT,
    "name" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "authorId" UUID NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "liftedAt" TIMESTAMPTZ(3),
    "liftedById" UUID,
    "liftedFor" TEXT,

    CONSTRAINT "StopSwitch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Agent" (
    "id" UUID NOT NULL,
    "kind" "AgentKind" NOT NULL DEFAULT 'agent',
    "teamId" UUID NOT NULL,
    "ownerId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "permittedRoles" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "permittedTeamIds" UUID[] DEFAULT ARRAY[]::UUID[],
    "dataDomains" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "identityToken" BOOLEAN NOT NULL DEFAULT false,
    "tokenAudiences" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "announcerId" UUID,
    "changedIn" BIGINT NOT NULL DEFAULT ((pg_current_xact_id())::text)::bigint,

    CONSTRAINT "Agent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AgentVersion" (
    "id" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "version" TEXT NOT NULL,
    "card" JSON NOT NULL,
    "cardUrl" TEXT,
    "warnings" TEXT[],
    "pending" JSON,
    "declinedDigest" TEXT,
    "refreshedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "refreshError" TEXT,
    "status" "VersionStatus" NOT NULL DEFAULT 'active',
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "AgentVersion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Instance" (
    "id" UUID NOT NULL,
    "versionId" UUID NOT NULL,
    "endpoint" TEXT NOT NULL,
    "transport" TEXT NOT NULL,
    "protocolVersion" TEXT NOT NULL,
    "tenant" TEXT,
    "streaming" BOOLEAN NOT NULL DEFAULT false,
    "push" BOOLEAN NOT NULL DEFAULT false,
    "probeUrl" TEXT,
    "serverless" BOOLEAN NOT NULL DEFAULT false,
    "state" "BreakerState" NOT NULL DEFAULT 'healthy',
    "countFrom" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "probedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "missedProbes" INTEGER NOT NULL DEFAULT 0,
    "goodProbes" INTEGER NOT NULL DEFAULT 0,
    "probeError" TEXT,
    "vitals" JSONB,
    "vitalsAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Instance_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Capability" (
    "id" UUID NOT NULL,
    "kind" "CapabilityKind" NOT NULL DEFAULT 'skill',
    "key" TEXT NOT NULL,
    "family" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "versionId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "tags" TEXT[],
    "examples" TEXT[],
    "inputSchema" JSON,
    "outputSchema" JSON,
    "inputMediaType" TEXT,
    "outputMediaType" TEXT,
    "bindings" JSONB NOT NULL DEFAULT '{}',
    "lookups" JSONB NOT NULL DEFAULT '{}',
    "tier" INTEGER NOT NULL DEFAULT 3,
    "idempotent" BOOLEAN NOT NULL DEFAULT false,
    "delegates" BOOLEAN NOT NULL DEFAULT false,
    "priceMicros" BIGINT,
    "timeoutMs" INTEGER NOT NULL,
    "classified" BOOLEAN NOT NULL DEFAULT false,
    "withdrawn" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Capability_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Credential" (
    "id" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "origin" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "sealed" BYTEA NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Credential_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CardTrust" (
    "teamId" UUID NOT NULL,
    "requireSignatures" BOOLEAN NOT NULL DEFAULT false,
    "keys" JSONB NOT NULL DEFAULT '[]',

    CONSTRAINT "CardTrust_pkey" PRIMARY KEY ("teamId")
);

-- CreateTable
CREATE TABLE "Candidate" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "baseId" INTEGER NOT NULL,
    "lastId" INTEGER,
    "status" TEXT NOT NULL DEFAULT 'open',
    "evaluation" JSONB,
    "evaluatingUntil" TIMESTAMPTZ(3),
    "authorId" UUID NOT NULL,
    "openedAt" TIMESTAMPTZ(3) NOT NULL,
    "closedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Candidate_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Canary" (
    "id" UUID NOT NULL,
    "candidateId" UUID NOT NULL,
    "releaseId" INTEGER NOT NULL,
    "share" DOUBLE PRECISION NOT NULL,
    "useCaseKeys" TEXT[],
    "terms" JSONB NOT NULL,
    "tally" JSONB NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Canary_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CanaryCase" (
    "caseId" UUID NOT NULL,
    "canaryId" UUID NOT NULL,
    "runId" UUID NOT NULL,
    "onCanary" BOOLEAN NOT NULL,
    "marks" TEXT[],
    "costMicros" DOUBLE PRECISION NOT NULL,
    "resolved" BOOLEAN,

    CONSTRAINT "CanaryCase_pkey" PRIMARY KEY ("caseId")
);

-- CreateTable
CREATE TABLE "Rollback" (
    "id" UUID NOT NULL,
    "firstId" INTEGER NOT NULL,
    "lastId" INTEGER NOT NULL,
    "toId" INTEGER NOT NULL,
    "releaseId" INTEGER NOT NULL,
    "candidateId" UUID,
    "reason" TEXT,
    "measures" TEXT[],
    "authorId" UUID NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "scanFrom" TIMESTAMPTZ(3),
    "openCaseIds" UUID[],

    CONSTRAINT "Rollback_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Effect" (
    "id" UUID NOT NULL DEFAULT gen_random_uuid(),
    "rollbackId" UUID NOT NULL,
    "callKey" TEXT NOT NULL,
    "runId" UUID NOT NULL,
    "capabilityId" UUID NOT NULL,
    "certain" BOOLEAN NOT NULL,
    "sentAt" TIMESTAMPTZ(3) NOT NULL,
    "finding" TEXT,
    "noteId" UUID,
    "signedById" UUID,
    "signedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Effect_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ProductVersion" (
    "version" TEXT NOT NULL,
    "openedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ProductVersion_pkey" PRIMARY KEY ("version")
);

-- CreateTable
CREATE TABLE "Restore" (
    "id" UUID NOT NULL,
    "backupAt" TIMESTAMPTZ(3),
    "jobs" JSONB,
    "epoch" JSONB,
    "findings" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "releasedAt" TIMESTAMPTZ(3),
    "releaserId" UUID,
    "reason" TEXT,

    CONSTRAINT "Restore_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "LostCall" (
    "requestKey" TEXT NOT NULL,
    "messageId" TEXT NOT NULL,
    "stepId" TEXT NOT NULL,
    "capabilityId" TEXT NOT NULL,
    "sentAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "LostCall_pkey" PRIMARY KEY ("requestKey","messageId")
);

-- CreateTable
CREATE TABLE "Review" (
    "id" UUID NOT NULL,
    "kind" "ReviewKind" NOT NULL,
    "state" "ReviewState" NOT NULL,
    "snapshotId" UUID NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "queueKey" TEXT NOT NULL,
    "priority" TEXT NOT NULL,
    "skills" TEXT[],
    "approvers" INTEGER NOT NULL,
    "teamId" UUID NOT NULL,
    "caseId" UUID NOT NULL,
    "requesterId" UUID NOT NULL,
    "ownerId" UUID NOT NULL,
    "capabilityId" UUID,
    "agentId" UUID,
    "tier" INTEGER,
    "resources" TEXT[],
    "coversId" UUID,
    "openedAt" TIMESTAMPTZ(3) NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "warnAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "alarms" JSONB NOT NULL,
    "alarmAt" TIMESTAMPTZ(3),
    "clockOffsetMs" BIGINT NOT NULL DEFAULT 0,
    "escalations" INTEGER NOT NULL DEFAULT 0,
    "escalated" BOOLEAN NOT NULL DEFAULT false,
    "invitedIds" UUID[],
    "passedIds" UUID[],
    "awaitingReply" BOOLEAN NOT NULL DEFAULT false,
    "holderId" UUID,
    "leaseUntil" TIMESTAMPTZ(3),
    "claimedAt" TIMESTAMPTZ(3),
    "closedAt" TIMESTAMPTZ(3),
    "counted" BOOLEAN NOT NULL DEFAULT false,
    "outcome" TEXT,
    "reasonCode" TEXT,
    "noteId" UUID,
    "runId" UUID,
    "stepId" TEXT,

    CONSTRAINT "Review_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Vote" (
    "id" UUID NOT NULL,
    "reviewId" UUID NOT NULL,
    "revision" INTEGER NOT NULL,
    "personId" UUID NOT NULL,
    "action" TEXT NOT NULL,
    "reasonCode" TEXT,
    "needsSecond" BOOLEAN NOT NULL DEFAULT false,
    "tookMs" INTEGER,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Vote_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ReviewComment" (
    "id" UUID NOT NULL,
    "reviewId" UUID NOT NULL,
    "authorId" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "payloadId" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ReviewComment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Seed" (
    "reviewId" UUID NOT NULL,
    "fault" TEXT,
    "explanationId" UUID NOT NULL,
    "seedCaseId" UUID,
    "correct" BOOLEAN,

    CONSTRAINT "Seed_pkey" PRIMARY KEY ("reviewId")
);

-- CreateTable
CREATE TABLE "SeedCase" (
    "id" UUID NOT NULL,
    "queueKey" TEXT NOT NULL,
    "skillKey" TEXT NOT NULL,
    "fault" TEXT,
    "payloadId" UUID NOT NULL,
    "authorId" UUID NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "retiredAt" TIMESTAMPTZ(3),

    CONSTRAINT "SeedCase_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Reviewer" (
    "personId" UUID NOT NULL,
    "skills" TEXT[],
    "awayUntil" TIMESTAMPTZ(3),
    "tests" JSONB,
    "flag" TEXT,
    "flaggedAt" TIMESTAMPTZ(3),
    "needsSecond" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Reviewer_pkey" PRIMARY KEY ("personId")
);

-- CreateTable
CREATE TABLE "FeedbackCase" (
    "id" UUID NOT NULL,
    "reviewId" UUID NOT NULL,
    "payloadId" UUID NOT NULL,
    "queueKey" TEXT NOT NULL,
    "teamId" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "capabilityId" UUID NOT NULL,
    "label" TEXT NOT NULL,
    "reasonCode" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "resolvedAt" TIMESTAMPTZ(3),

    CONSTRAINT "FeedbackCase_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "UnreviewedAction" (
    "payloadId" UUID NOT NULL,
    "teamId" UUID NOT NULL,
    "caseId" UUID NOT NULL,
    "skillKey" TEXT NOT NULL,
    "skillName" TEXT NOT NULL,
    "resources" TEXT[],
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "UnreviewedAction_pkey" PRIMARY KEY ("payloadId")
);

-- CreateTable
CREATE TABLE "Case" (
    "id" UUID NOT NULL,
    "teamId" UUID NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Case_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" UUID NOT NULL,
    "caseId" UUID NOT NULL,
    "teamId" UUID NOT NULL,
    "principalId" UUID NOT NULL,
    "parentId" UUID,
    "depth" INTEGER NOT NULL DEFAULT 0,
    "releaseId" INTEGER NOT NULL,
    "useCaseKey" TEXT NOT NULL,
    "priorityMode" TEXT NOT NULL,
    "dry" BOOLEAN NOT NULL DEFAULT false,
    "origin" TEXT NOT NULL DEFAULT 'request',
    "requestId" UUID NOT NULL,
    "idempotencyKey" TEXT,
    "state" JSON NOT NULL,
    "status" TEXT NOT NULL,
    "reason" TEXT,
    "spentMicros" BIGINT NOT NULL DEFAULT 0,
    "planRevision" INTEGER NOT NULL DEFAULT 0,
    "shape" TEXT,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "version" INTEGER NOT NULL DEFAULT 0,
    "leaseEpoch" INTEGER NOT NULL DEFAULT 0,
    "jobId" UUID,
    "timerJobId" UUID,
    "priority" INTEGER NOT NULL DEFAULT 0,
    "headSeq" INTEGER NOT NULL,
    "headHash" TEXT NOT NULL,
    "clockOffsetMs" BIGINT NOT NULL DEFAULT 0,
    "referralId" UUID,
    "markedWrongAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3),
    "retiredAt" TIMESTAMPTZ(3),

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Wait" (
    "id" UUID NOT NULL,
    "runId" UUID NOT NULL,
    "stepId" TEXT,
    "kind" "WaitKind" NOT NULL,
    "reviewId" UUID,
    "expiresAt" TIMESTAMPTZ(3),
    "resolvedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Wait_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Inbox" (
    "id" BIGSERIAL NOT NULL,
    "runId" UUID NOT NULL,
    "message" JSONB NOT NULL,

    CONSTRAINT "Inbox_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Call" (
    "key" TEXT NOT NULL,
    "attempt" INTEGER NOT NULL,
    "parentKey" TEXT,
    "runId" UUID NOT NULL,
    "stepId" TEXT NOT NULL,
    "capabilityId" UUID NOT NULL,
    "agentId" UUID NOT NULL,
    "instanceId" UUID NOT NULL,
    "outcome" TEXT NOT NULL,
    "errorCode" TEXT,
    "remoteTaskId" TEXT,
    "reservedMicros" BIGINT NOT NULL,
    "costMicros" BIGINT,
    "latencyMs" INTEGER,
    "sentAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Call_pkey" PRIMARY KEY ("key","attempt")
);

-- CreateTable
CREATE TABLE "Vector" (
    "capabilityId" UUID NOT NULL,
    "model" TEXT NOT NULL,
    "learned" BOOLEAN NOT NULL,
    "digest" TEXT NOT NULL,
    "embedding" vector NOT NULL,

    CONSTRAINT "Vector_pkey" PRIMARY KEY ("capabilityId","model","learned")
);

-- CreateTable
CREATE TABLE "Lesson" (
    "capabilityId" UUID NOT NULL,
    "payloadId" UUID NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Lesson_pkey" PRIMARY KEY ("capabilityId","payloadId")
);

-- CreateTable
CREATE TABLE "Vocabulary" (
    "capabilityId" UUID NOT NULL,
    "revision" INTEGER NOT NULL,
    "sealed" BYTEA,

    CONSTRAINT "Vocabulary_pkey" PRIMARY KEY ("capabilityId")
);

-- CreateTable
CREATE TABLE "Reputation" (
    "capabilityId" UUID NOT NULL,
    "record" JSONB NOT NULL,
    "revision" BIGINT NOT NULL,

    CONSTRAINT "Reputation_pkey" PRIMARY KEY ("capabilityId")
);

-- CreateTable
CREATE TABLE "ToolServer" (
    "id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "transport" TEXT NOT NULL,
    "url" TEXT,
    "listedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "listError" TEXT,
    "removedAt" TIMESTAMPTZ(3),

    CONSTRAINT "ToolServer_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Tool" (
    "id" UUID NOT NULL,
    "serverId" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "ownerId" UUID NOT NULL,
    "offered" JSON NOT NULL,
    "offeredDigest" TEXT,
    "declinedDigest" TEXT,
    "terms" JSONB,

    CONSTRAINT "Tool_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ToolVersion" (
    "id" UUID NOT NULL,
    "toolId" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "definition" JSON NOT NULL,
    "digest" TEXT NOT NULL,
    "acceptedById" UUID NOT NULL,
    "acceptedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ToolVersion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Entitlement" (
    "id" UUID NOT NULL,
    "toolId" UUID NOT NULL,
    "versionId" UUID NOT NULL,
    "holderKind" TEXT NOT NULL,
    "holderId" UUID NOT NULL,
    "grantedById" UUID NOT NULL,
    "grantedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Entitlement_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "InventoryEntry" (
    "id" BIGSERIAL NOT NULL,
    "agentId" UUID NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "body" JSONB NOT NULL,

    CONSTRAINT "InventoryEntry_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Team_name_key" ON "Team"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Principal_email_key" ON "Principal"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Principal_ssoIssuer_ssoSubject_key" ON "Principal"("ssoIssuer", "ssoSubject");

-- CreateIndex
CREATE UNIQUE INDEX "Principal_onBehalfOfId_externalId_key" ON "Principal"("onBehalfOfId", "externalId");

-- CreateIndex
CREATE UNIQUE INDEX "ApiKey_hash_key" ON "ApiKey"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "Session_hash_key" ON "Session"("hash");

-- CreateIndex
CREATE INDEX "Session_principalId_idx" ON "Session"("principalId");

-- CreateIndex
CREATE INDEX "Session_expiresAt_idx" ON "Session"("expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "AccountLink_hash_key" ON "AccountLink"("hash");

-- CreateIndex
CREATE INDEX "Throttle_endsAt_idx" ON "Throttle"("endsAt");

-- CreateIndex
CREATE UNIQUE INDEX "SsoRequest_issuer_subject_key" ON "SsoRequest"("issuer", "subject");

-- CreateIndex
CREATE UNIQUE INDEX "Budget_scope_targetId_period_key" ON "Budget"("scope", "targetId", "period");

-- CreateIndex
CREATE INDEX "Account_keepUntil_idx" ON "Account"("keepUntil");

-- CreateIndex
CREATE INDEX "SpendRollup_teamId_minutes_at_idx" ON "SpendRollup"("teamId", "minutes", "at");

-- CreateIndex
CREATE INDEX "Event_runId_idx" ON "Event"("runId");

-- CreateIndex
CREATE UNIQUE INDEX "Event_stream_seq_key" ON "Event"("stream", "seq");

-- CreateIndex
CREATE INDEX "Payload_runId_idx" ON "Payload"("runId");

-- CreateIndex
CREATE INDEX "Payload_caseId_idx" ON "Payload"("caseId");

-- CreateIndex
CREATE INDEX "Leaf_stream_index_idx" ON "Leaf"("stream", "index");

-- CreateIndex
CREATE INDEX "Leaf_openedAt_idx" ON "Leaf"("openedAt");

-- CreateIndex
CREATE INDEX "RunTag_tag_runId_idx" ON "RunTag"("tag", "runId");

-- CreateIndex
CREATE INDEX "Expiry_useCaseKey_next_endedAt_idx" ON "Expiry"("useCaseKey", "next", "endedAt");

-- CreateIndex
CREATE INDEX "EvidenceExport_principalId_createdAt_idx" ON "EvidenceExport"("principalId", "createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "IntegrityAlert_problem_key" ON "IntegrityAlert"("problem");

-- CreateIndex
CREATE INDEX "FormerTerms_capabilityId_idx" ON "FormerTerms"("capabilityId");

-- CreateIndex
CREATE INDEX "UsageRollup_agentId_minutes_at_idx" ON "UsageRollup"("agentId", "minutes", "at");

-- CreateIndex
CREATE INDEX "UsageRollup_teamId_minutes_at_idx" ON "UsageRollup"("teamId", "minutes", "at");

-- CreateIndex
CREATE UNIQUE INDEX "Document_key_key" ON "Document"("key");

-- CreateIndex
CREATE UNIQUE INDEX "Document_payloadId_key" ON "Document"("payloadId");

-- CreateIndex
CREATE INDEX "Document_supersedes_idx" ON "Document" USING GIN ("supersedes");

-- CreateIndex
CREATE INDEX "Document_reviewDueOn_idx" ON "Document"("reviewDueOn");

-- CreateIndex
CREATE UNIQUE INDEX "Passage_documentId_position_key" ON "Passage"("documentId", "position");

-- CreateIndex
CREATE INDEX "PassageVector_documentId_idx" ON "PassageVector"("documentId");

-- CreateIndex
CREATE INDEX "Citation_documentId_runId_idx" ON "Citation"("documentId", "runId");

-- CreateIndex
CREATE UNIQUE INDEX "MemoryItem_payloadId_key" ON "MemoryItem"("payloadId");

-- CreateIndex
CREATE INDEX "MemoryItem_subjectKey_idx" ON "MemoryItem"("subjectKey");

-- CreateIndex
CREATE INDEX "MemoryItem_runId_idx" ON "MemoryItem"("runId");

-- CreateIndex
CREATE INDEX "MemoryItem_caseId_idx" ON "MemoryItem"("caseId");

-- CreateIndex
CREATE INDEX "MemoryItem_expiresAt_idx" ON "MemoryItem"("expiresAt");

-- CreateIndex
CREATE INDEX "MemoryRead_runId_idx" ON "MemoryRead"("runId");

-- CreateIndex
CREATE UNIQUE INDEX "Upstream_name_key" ON "Upstream"("name");

-- CreateIndex
CREATE UNIQUE INDEX "ModelKey_hash_key" ON "ModelKey"("hash");

-- CreateIndex
CREATE INDEX "Notice_recipientId_id_idx" ON "Notice"("recipientId", "id");

-- CreateIndex
CREATE INDEX "Notice_path_idx" ON "Notice"("path");

-- CreateIndex
CREATE INDEX "Notice_createdAt_idx" ON "Notice"("createdAt");

-- CreateIndex
CREATE INDEX "WebhookAttempt_webhookId_id_idx" ON "WebhookAttempt"("webhookId", "id");

-- CreateIndex
CREATE INDEX "WebhookAttempt_at_idx" ON "WebhookAttempt"("at");

-- CreateIndex
CREATE INDEX "Alert_resolvedAt_idx" ON "Alert"("resolvedAt");

-- CreateIndex
CREATE INDEX "PlanTemplate_changedIn_idx" ON "PlanTemplate"("changedIn");

-- CreateIndex
CREATE UNIQUE INDEX "PlanTemplate_teamId_useCaseKey_shape_key" ON "PlanTemplate"("teamId", "useCaseKey", "shape");

-- CreateIndex
CREATE INDEX "TemplateExample_templateId_idx" ON "TemplateExample"("templateId");

-- CreateIndex
CREATE INDEX "TemplateExample_model_idx" ON "TemplateExample"("model");

-- CreateIndex
CREATE UNIQUE INDEX "TemplateNews_runId_kind_key" ON "TemplateNews"("runId", "kind");

-- CreateIndex
CREATE INDEX "Configuration_releaseId_idx" ON "Configuration"("releaseId");

-- CreateIndex
CREATE INDEX "Agent_teamId_name_idx" ON "Agent"("teamId", "name");

-- CreateIndex
CREATE INDEX "Agent_changedIn_idx" ON "Agent"("changedIn");

-- CreateIndex
CREATE INDEX "AgentVersion_cardUrl_idx" ON "AgentVersion"("cardUrl");

-- CreateIndex
CREATE UNIQUE INDEX "AgentVersion_agentId_version_key" ON "AgentVersion"("agentId", "version");

-- CreateIndex
CREATE INDEX "Instance_state_idx" ON "Instance"("state");

-- CreateIndex
CREATE INDEX "Instance_vitalsAt_idx" ON "Instance"("vitalsAt");

-- CreateIndex
CREATE UNIQUE INDEX "Instance_versionId_endpoint_key" ON "Instance"("versionId", "endpoint");

-- CreateIndex
CREATE INDEX "Capability_key_idx" ON "Capability"("key");

-- CreateIndex
CREATE INDEX "Capability_family_idx" ON "Capability"("family");

-- CreateIndex
CREATE INDEX "Capability_agentId_idx" ON "Capability"("agentId");

-- CreateIndex
CREATE UNIQUE INDEX "Capability_versionId_key_key" ON "Capability"("versionId", "key");

-- CreateIndex
CREATE UNIQUE INDEX "Credential_agentId_origin_key" ON "Credential"("agentId", "origin");

-- CreateIndex
CREATE INDEX "Canary_candidateId_idx" ON "Canary"("candidateId");

-- CreateIndex
CREATE INDEX "CanaryCase_canaryId_caseId_idx" ON "CanaryCase"("canaryId", "caseId");

-- CreateIndex
CREATE UNIQUE INDEX "Effect_callKey_key" ON "Effect"("callKey");

-- CreateIndex
CREATE INDEX "Effect_rollbackId_sentAt_id_idx" ON "Effect"("rollbackId", "sentAt", "id");

-- CreateIndex
CREATE INDEX "Review_queueKey_capabilityId_closedAt_idx" ON "Review"("queueKey", "capabilityId", "closedAt");

-- CreateIndex
CREATE INDEX "Review_alarmAt_idx" ON "Review"("alarmAt");

-- CreateIndex
CREATE INDEX "Review_closedAt_idx" ON "Review"("closedAt");

-- CreateIndex
CREATE INDEX "Review_teamId_closedAt_idx" ON "Review"("teamId", "closedAt");

-- CreateIndex
CREATE INDEX "Review_runId_idx" ON "Review"("runId");

-- CreateIndex
CREATE INDEX "Review_caseId_idx" ON "Review"("caseId");

-- CreateIndex
CREATE INDEX "Review_coversId_idx" ON "Review"("coversId");

-- CreateIndex
CREATE INDEX "Review_holderId_idx" ON "Review"("holderId");

-- CreateIndex
CREATE INDEX "Review_resources_idx" ON "Review" USING GIN ("resources");

-- CreateIndex
CREATE INDEX "Vote_personId_at_id_idx" ON "Vote"("personId", "at", "id");

-- CreateIndex
CREATE INDEX "Vote_at_idx" ON "Vote"("at");

-- CreateIndex
CREATE UNIQUE INDEX "Vote_reviewId_revision_personId_key" ON "Vote"("reviewId", "revision", "personId");

-- CreateIndex
CREATE INDEX "ReviewComment_reviewId_idx" ON "ReviewComment"("reviewId");

-- CreateIndex
CREATE INDEX "Seed_explanationId_idx" ON "Seed"("explanationId");

-- CreateIndex
CREATE INDEX "SeedCase_queueKey_skillKey_idx" ON "SeedCase"("queueKey", "skillKey");

-- CreateIndex
CREATE UNIQUE INDEX "FeedbackCase_payloadId_key" ON "FeedbackCase"("payloadId");

-- CreateIndex
CREATE INDEX "FeedbackCase_agentId_reasonCode_idx" ON "FeedbackCase"("agentId", "reasonCode");

-- CreateIndex
CREATE INDEX "FeedbackCase_reviewId_idx" ON "FeedbackCase"("reviewId");

-- CreateIndex
CREATE INDEX "UnreviewedAction_caseId_idx" ON "UnreviewedAction"("caseId");

-- CreateIndex
CREATE INDEX "UnreviewedAction_resources_idx" ON "UnreviewedAction" USING GIN ("resources");

-- CreateIndex
CREATE UNIQUE INDEX "Run_referralId_key" ON "Run"("referralId");

-- CreateIndex
CREATE INDEX "Run_createdAt_id_idx" ON "Run"("createdAt", "id");

-- CreateIndex
CREATE INDEX "Run_teamId_createdAt_id_idx" ON "Run"("teamId", "createdAt", "id");

-- CreateIndex
CREATE INDEX "Run_principalId_createdAt_id_idx" ON "Run"("principalId", "createdAt", "id");

-- CreateIndex
CREATE INDEX "Run_status_createdAt_id_idx" ON "Run"("status", "createdAt", "id");

-- CreateIndex
CREATE INDEX "Run_shape_createdAt_id_idx" ON "Run"("shape", "createdAt", "id");

-- CreateIndex
CREATE INDEX "Run_useCaseKey_createdAt_id_idx" ON "Run"("useCaseKey", "createdAt", "id");

-- CreateIndex
CREATE INDEX "Run_caseId_idx" ON "Run"("caseId");

-- CreateIndex
CREATE UNIQUE INDEX "Run_principalId_idempotencyKey_key" ON "Run"("principalId", "idempotencyKey");

-- CreateIndex
CREATE UNIQUE INDEX "Wait_reviewId_key" ON "Wait"("reviewId");

-- CreateIndex
CREATE INDEX "Wait_runId_idx" ON "Wait"("runId");

-- CreateIndex
CREATE INDEX "Wait_resolvedAt_expiresAt_idx" ON "Wait"("resolvedAt", "expiresAt");

-- CreateIndex
CREATE INDEX "Inbox_runId_idx" ON "Inbox"("runId");

-- CreateIndex
CREATE INDEX "Call_runId_idx" ON "Call"("runId");

-- CreateIndex
CREATE INDEX "Call_agentId_runId_idx" ON "Call"("agentId", "runId");

-- CreateIndex
CREATE INDEX "Lesson_payloadId_idx" ON "Lesson"("payloadId");

-- CreateIndex
CREATE INDEX "Reputation_revision_idx" ON "Reputation"("revision");

-- CreateIndex
CREATE UNIQUE INDEX "ToolServer_key_key" ON "ToolServer"("key");

-- CreateIndex
CREATE UNIQUE INDEX "Tool_key_key" ON "Tool"("key");

-- CreateIndex
CREATE UNIQUE INDEX "Tool_serverId_name_key" ON "Tool"("serverId", "name");

-- CreateIndex
CREATE UNIQUE INDEX "ToolVersion_toolId_number_key" ON "ToolVersion"("toolId", "number");

-- CreateIndex
CREATE INDEX "Entitlement_holderId_idx" ON "Entitlement"("holderId");

-- CreateIndex
CREATE UNIQUE INDEX "Entitlement_toolId_holderId_key" ON "Entitlement"("toolId", "holderId");

-- CreateIndex
CREATE INDEX "InventoryEntry_agentId_id_idx" ON "InventoryEntry"("agentId", "id");

-- AddForeignKey
ALTER TABLE "Principal" ADD CONSTRAINT "Principal_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Principal" ADD CONSTRAINT "Principal_onBehalfOfId_fkey" FOREIGN KEY ("onBehalfOfId") REFERENCES "Principal"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiKey" ADD CONSTRAINT "ApiKey_principalId_fkey" FOREIGN KEY ("principalId") REFERENCES "Principal"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_principalId_fkey" FOREIGN KEY ("principalId") REFERENCES "Principal"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AccountLink" ADD CONSTRAINT "AccountLink_principalId_fkey" FOREIGN KEY ("principalId") REFERENCES "Principal"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SsoRequest" ADD CONSTRAINT "SsoRequest_principalId_fkey" FOREIGN KEY ("principalId") REFERENCES "Principal"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Document" ADD CONSTRAINT "Document_payloadId_fkey" FOREIGN KEY ("payloadId") REFERENCES "Payload"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Passage" ADD CONSTRAINT "Passage_documentId_fkey" FOREIGN KEY ("documentId") REFERENCES "Document"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PassageVector" ADD CONSTRAINT "PassageVector_passageId_fkey" FOREIGN KEY ("passageId") REFERENCES "Passage"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Citation" ADD CONSTRAINT "Citation_documentId_fkey" FOREIGN KEY ("documentId") REFERENCES "Document"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MemoryItem" ADD CONSTRAINT "MemoryItem_payloadId_fkey" FOREIGN KEY ("payloadId") REFERENCES "Payload"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MemoryRead" ADD CONSTRAINT "MemoryRead_itemId_fkey" FOREIGN KEY ("itemId") REFERENCES "MemoryItem"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "WebhookAttempt" ADD CONSTRAINT "WebhookAttempt_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TemplateExample" ADD CONSTRAINT "TemplateExample_payloadId_fkey" FOREIGN KEY ("payloadId") REFERENCES "Payload"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TemplateExample" ADD CONSTRAINT "TemplateExample_templateId_fkey" FOREIGN KEY ("templateId") REFERENCES "PlanTemplate"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Configuration" ADD CONSTRAINT "Configuration_releaseId_fkey" FOREIGN KEY ("releaseId") REFERENCES "Release"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Agent" ADD CONSTRAINT "Agent_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AgentVersion" ADD CONSTRAINT "AgentVersion_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Instance" ADD CONSTRAINT "Instance_versionId_fkey" FOREIGN KEY ("versionId") REFERENCES "AgentVersion"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Capability" ADD CONSTRAINT "Capability_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Capability" ADD CONSTRAINT "Capability_versionId_fkey" FOREIGN KEY ("versionId") REFERENCES "AgentVersion"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Credential" ADD CONSTRAINT "Credential_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Canary" ADD CONSTRAINT "Canary_candidateId_fkey" FOREIGN KEY ("candidateId") REFERENCES "Candidate"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CanaryCase" ADD CONSTRAINT "CanaryCase_canaryId_fkey" FOREIGN KEY ("canaryId") REFERENCES "Canary"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Effect" ADD CONSTRAINT "Effect_rollbackId_fkey" FOREIGN KEY ("rollbackId") REFERENCES "Rollback"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Vote" ADD CONSTRAINT "Vote_reviewId_fkey" FOREIGN KEY ("reviewId") REFERENCES "Review"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReviewComment" ADD CONSTRAINT "ReviewComment_reviewId_fkey" FOREIGN KEY ("reviewId") REFERENCES "Review"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Seed" ADD CONSTRAINT "Seed_reviewId_fkey" FOREIGN KEY ("reviewId") REFERENCES "Review"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FeedbackCase" ADD CONSTRAINT "FeedbackCase_payloadId_fkey" FOREIGN KEY ("payloadId") REFERENCES "Payload"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "UnreviewedAction" ADD CONSTRAINT "UnreviewedAction_payloadId_fkey" FOREIGN KEY ("payloadId") REFERENCES "Payload"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_caseId_fkey" FOREIGN KEY ("caseId") REFERENCES "Case"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_principalId_fkey" FOREIGN KEY ("principalId") REFERENCES "Principal"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Wait" ADD CONSTRAINT "Wait_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Inbox" ADD CONSTRAINT "Inbox_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Call" ADD CONSTRAINT "Call_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Vector" ADD CONSTRAINT "Vector_capabilityId_fkey" FOREIGN KEY ("capabilityId") REFERENCES "Capability"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Lesson" ADD CONSTRAINT "Lesson_payloadId_fkey" FOREIGN KEY ("payloadId") REFERENCES "Payload"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ToolServer" ADD CONSTRAINT "ToolServer_id_fkey" FOREIGN KEY ("id") REFERENCES "Agent"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Tool" ADD CONSTRAINT "Tool_serverId_fkey" FOREIGN KEY ("serverId") REFERENCES "ToolServer"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ToolVersion" ADD CONSTRAINT "ToolVersion_toolId_fkey" FOREIGN KEY ("toolId") REFERENCES "Tool"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Entitlement" ADD CONSTRAINT "Entitlement_toolId_fkey" FOREIGN KEY ("toolId") REFERENCES "Tool"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Entitlement" ADD CONSTRAINT "Entitlement_versionId_fkey" FOREIGN KEY ("versionId") REFERENCES "ToolVersion"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
