-- What the Prisma schema cannot say.

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;
END
$$;

CREATE TRIGGER "Event_immutable" BEFORE UPDATE OR DELETE OR TRUNCATE ON "Event"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TRIGGER "Configuration_immutable" BEFORE UPDATE OR DELETE OR TRUNCATE ON "Configuration"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- The sweeper reads unfinished runs only.
CREATE INDEX "Run_unfinished" ON "Run" ("id") WHERE "endedAt" IS NULL;
