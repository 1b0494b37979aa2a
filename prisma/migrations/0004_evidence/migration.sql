CREATE TRIGGER "Leaf_immutable" BEFORE UPDATE OR DELETE OR TRUNCATE ON "Leaf"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- Administrative events and access records, which the activity log pages through. Runs do not pay for it.
CREATE INDEX "Event_activity" ON "Event" ("type", "at", "id")
  WHERE "runId" IS NULL AND stream NOT LIKE 'review:%' AND stream NOT LIKE 'model:%';

CREATE FUNCTION keep_former_terms() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "FormerTerms" ("capabilityId", until, terms) VALUES (OLD.id, clock_timestamp(), json_build_object(
    'name', OLD.name, 'family', OLD.family, 'inputSchema', OLD."inputSchema", 'outputSchema', OLD."outputSchema",
    'bindings', OLD.bindings, 'lookups', OLD.lookups, 'idempotent', OLD.idempotent));
  RETURN NULL;
END
$$;

CREATE TRIGGER "Capability_former_terms" AFTER UPDATE ON "Capability" FOR EACH ROW WHEN (
  (OLD.name, OLD.family, OLD."inputSchema"::text, OLD."outputSchema"::text, OLD.bindings, OLD.lookups, OLD.idempotent)
  IS DISTINCT FROM
  (NEW.name, NEW.family, NEW."inputSchema"::text, NEW."outputSchema"::text, NEW.bindings, NEW.lookups, NEW.idempotent)
) EXECUTE FUNCTION keep_former_terms();

CREATE TRIGGER "FormerTerms_immutable" BEFORE UPDATE OR DELETE OR TRUNCATE ON "FormerTerms"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
