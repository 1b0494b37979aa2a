-- The registry view reloads only agents whose "changedIn" has moved. Triggers move it, so that no writer can forget.
CREATE FUNCTION stamp_agent() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW."changedIn" := pg_current_xact_id()::text::bigint;
  RETURN NEW;
END $$;

CREATE TRIGGER stamp BEFORE UPDATE ON "Agent" FOR EACH ROW EXECUTE FUNCTION stamp_agent();

CREATE FUNCTION touch_agent() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  changed record := coalesce(NEW, OLD);
  agent uuid;
BEGIN
  IF TG_TABLE_NAME = 'Instance' THEN
    SELECT "agentId" INTO agent FROM "AgentVersion" WHERE id = changed."versionId";
  ELSE
    agent := changed."agentId";
  END IF;
  UPDATE "Agent" SET "changedIn" = DEFAULT WHERE id = agent AND "changedIn" <> pg_current_xact_id()::text::bigint;
  RETURN NULL;
END $$;

CREATE TRIGGER touch AFTER INSERT OR DELETE OR UPDATE OF status ON "AgentVersion"
  FOR EACH ROW EXECUTE FUNCTION touch_agent();
CREATE TRIGGER touch AFTER INSERT OR DELETE OR UPDATE OF endpoint, transport, "protocolVersion", tenant, streaming, push, state
  ON "Instance"
  FOR EACH ROW EXECUTE FUNCTION touch_agent();
CREATE TRIGGER touch AFTER INSERT OR DELETE OR UPDATE ON "Capability"
  FOR EACH ROW EXECUTE FUNCTION touch_agent();
CREATE TRIGGER touch AFTER INSERT OR DELETE OR UPDATE ON "Credential"
  FOR EACH ROW EXECUTE FUNCTION touch_agent();

-- The breaker starts from recent failures, so it costs nothing while calls succeed.
CREATE INDEX "Call_failures" ON "Call" ("endedAt") WHERE outcome IN ('failed', 'unknown');
CREATE INDEX "Call_failures_by_agent" ON "Call" ("agentId", "endedAt") WHERE outcome IN ('failed', 'unknown');
CREATE INDEX "Call_ended" ON "Call" ("instanceId", "endedAt") WHERE "endedAt" IS NOT NULL;

CREATE INDEX "Instance_probed" ON "Instance" ("probedAt") WHERE NOT serverless OR state = 'open';
CREATE INDEX "AgentVersion_refreshed" ON "AgentVersion" ("refreshedAt") WHERE "cardUrl" IS NOT NULL AND status <> 'retired';
