-- A tool's rows are part of what the registry view holds of its server.
CREATE FUNCTION touch_tool_server() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  changed record := coalesce(NEW, OLD);
  server uuid;
BEGIN
  IF TG_TABLE_NAME = 'ToolServer' THEN
    server := changed.id;
  ELSIF TG_TABLE_NAME = 'Tool' THEN
    server := changed."serverId";
  ELSE
    SELECT "serverId" INTO server FROM "Tool" WHERE id = changed."toolId";
  END IF;
  UPDATE "Agent" SET "changedIn" = DEFAULT WHERE id = server AND "changedIn" <> pg_current_xact_id()::text::bigint;
  RETURN NULL;
END $$;

CREATE TRIGGER touch AFTER INSERT OR UPDATE OF url, "removedAt" ON "ToolServer"
  FOR EACH ROW EXECUTE FUNCTION touch_tool_server();
CREATE TRIGGER touch AFTER INSERT OR UPDATE ON "Tool" FOR EACH ROW EXECUTE FUNCTION touch_tool_server();
CREATE TRIGGER touch AFTER INSERT OR UPDATE OR DELETE ON "Entitlement"
  FOR EACH ROW EXECUTE FUNCTION touch_tool_server();

-- Every change to what an agent or a server can do touches its Agent row. At commit, this notes the result
-- if it differs from the last note, so no writer can leave a gap in the inventory's past.
CREATE FUNCTION note_inventory() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  standing jsonb;
BEGIN
  SELECT jsonb_build_object(
    'name', a.name, 'teamId', a."teamId", 'permittedRoles', a."permittedRoles",
    'permittedTeamIds', a."permittedTeamIds", 'dataDomains', a."dataDomains",
    'skills', (
      SELECT jsonb_agg(jsonb_build_object('id', c.id, 'key', c.key, 'name', c.name, 'version', v.version,
        'deprecated', v.status = 'deprecated', 'tier', c.tier, 'bindings', c.bindings, 'delegates', c.delegates
      ) ORDER BY c.id)
      FROM "Capability" c JOIN "AgentVersion" v ON v.id = c."versionId"
      WHERE c."agentId" = a.id AND c.kind = 'skill' AND NOT c.withdrawn AND v.status <> 'retired'),
    'entitlements', CASE WHEN a.kind = 'tool_server' THEN (
      SELECT jsonb_agg(jsonb_build_object('id', v.id, 'toolId', t.id, 'key', t.key, 'name', c.name,
        'version', v.number::text, 'changed', t."offeredDigest" IS DISTINCT FROM v.digest, 'terms', t.terms,
        'holderKind', e."holderKind", 'holderId', e."holderId"
      ) ORDER BY e.id)
      FROM "Tool" t JOIN "Entitlement" e ON e."toolId" = t.id
      JOIN "ToolVersion" v ON v.id = e."versionId" JOIN "Capability" c ON c.id = v.id
      WHERE t."serverId" = a.id) END)
  INTO standing FROM "Agent" a WHERE a.id = NEW.id;
  IF standing IS NOT NULL AND standing IS DISTINCT FROM
    (SELECT body FROM "InventoryEntry" WHERE "agentId" = NEW.id ORDER BY id DESC LIMIT 1)
  THEN
    INSERT INTO "InventoryEntry" ("agentId", at, body)
    VALUES (NEW.id, CASE TG_OP WHEN 'INSERT' THEN NEW."createdAt" ELSE date_trunc('milliseconds', clock_timestamp()) END,
      standing);
  END IF;
  RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER note_inventory AFTER INSERT OR UPDATE ON "Agent" DEFERRABLE INITIALLY DEFERRED
  FOR EACH ROW EXECUTE FUNCTION note_inventory();

CREATE TRIGGER immutable BEFORE UPDATE OR DELETE OR TRUNCATE ON "InventoryEntry"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER immutable BEFORE UPDATE OR DELETE OR TRUNCATE ON "ToolVersion"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
