CREATE FUNCTION stamp_template() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW."changedIn" := pg_current_xact_id()::text::bigint;
  RETURN NEW;
END $$;

CREATE TRIGGER stamp BEFORE UPDATE ON "PlanTemplate" FOR EACH ROW EXECUTE FUNCTION stamp_template();

-- Processes hold examples in memory. This is how they hear that erasure or expiry has taken one.
CREATE FUNCTION revise_template() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE "PlanTemplate" SET revision = revision + 1 WHERE id = coalesce(NEW."templateId", OLD."templateId");
  RETURN NULL;
END $$;

CREATE TRIGGER revise AFTER INSERT OR UPDATE OR DELETE ON "TemplateExample"
  FOR EACH ROW EXECUTE FUNCTION revise_template();
