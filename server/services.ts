import { startAccessUpkeep } from './access/manage-sessions';
import { watchFolderSharing } from './audit/integrity/shared-folder';
import { startJournal } from './audit/restore/journal';
import { watchRestores } from './audit/restore/release';
import { checkAuditSettings, startAudit } from './audit/service';
import { startLedger } from './budget/sweep';
import type { BuiltinTool } from './domain/builtin-tool';
import { startSealer } from './evidence/log/seal';
import { startBudgetWarnings } from './budget/warn';
import { startCosts } from './insights/costs/fold';
import { startUsage } from './insights/fold';
import { startOversight } from './insights/oversight/fold';
import { startPlanCacheLearning } from './insights/plan-cache/fold';
import { startPlanCache } from './planning/cache/service';
import { memoryRecall, memoryRemember } from './knowledge/memory/tools';
import { corpusSearch } from './knowledge/retrieval/search';
import { startKnowledge } from './knowledge/service';
import { startMaintenance } from './platform/embedded/maintain';
import { checkMailSettings, startDeliveries } from './notices/deliver';
import { startRunWebhooks } from './notices/run-endings';
import { offerSnapshots } from './operations/backup/snapshot';
import { startSignals, startWatch } from './operations/service';
import { startReleases } from './operations/releases/service';
import { startOutbound } from './platform/network/outbound';
import type { Platform } from './platform/platform';
import { startIndexer } from './registry/discovery/indexer';
import { startReputation } from './registry/reputation/fold';
import { startReview } from './review/service';
import { startRegistry } from './registry/service';
import { startReruns } from './runs/start/rerun';
import { startSweeper } from './runs/sweep';
import { startWorker } from './runs/worker';
import { startEmbedder } from './search/embedder';
import { offerTools } from './tools/builtins';
import { startToolUpkeep, startTools } from './tools/service';

/** The tools that Signalbox runs itself. */
const BUILTIN_TOOLS: BuiltinTool<Platform>[] = [corpusSearch, memoryRecall, memoryRemember];

type Service = (platform: Platform) => void | Promise<void>;

/** What every process needs, whatever its role. */
const SHARED: Service[] = [
  startEmbedder,
  startPlanCache,
  startLedger,
  startOutbound,
  startTools,
  checkMailSettings,
  checkAuditSettings,
  startWatch,
  watchFolderSharing,
];

/** What a worker runs. Each registers its own shutdown. */
const BACKGROUND: Service[] = [
  startRegistry,
  // Runs come first, so that they are the last to be shut down.
  watchRestores,
  startSweeper,
  startWorker,
  startReruns,
  startSealer,
  startJournal,
  offerSnapshots,
  startAudit,
  startMaintenance,
  startAccessUpkeep,
  startReview,
  startDeliveries,
  startRunWebhooks,
  startReputation,
  startUsage,
  startCosts,
  startOversight,
  startSignals,
  startPlanCacheLearning,
  startBudgetWarnings,
  startReleases,
  startIndexer,
  startToolUpkeep,
  startKnowledge,
];

export async function startShared(platform: Platform): Promise<void> {
  offerTools(platform, BUILTIN_TOOLS);
  for (const start of SHARED) await start(platform);
}

export async function startBackground(platform: Platform): Promise<void> {
  for (const start of BACKGROUND) await start(platform);
}
