-- A seed can never execute: nothing that moves a run may name one, and it can never become real.

ALTER TABLE "Review" ADD CONSTRAINT "Review_seed_has_no_run" CHECK ("coversId" IS NULL OR "runId" IS NULL);

CREATE FUNCTION refuse_seed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF EXISTS (
    SELECT 1 FROM "Review" WHERE id = (to_jsonb(NEW) #>> TG_ARGV)::uuid AND "coversId" IS NOT NULL
  ) THEN
    RAISE EXCEPTION 'A seed cannot be tied to a run' USING ERRCODE = 'check_violation';
  END IF;
  RETURN NEW;
END
$$;

CREATE TRIGGER "Wait_no_seed" BEFORE INSERT OR UPDATE OF "reviewId" ON "Wait"
  FOR EACH ROW WHEN (NEW."reviewId" IS NOT NULL) EXECUTE FUNCTION refuse_seed('reviewId');

CREATE TRIGGER "Run_no_seed" BEFORE INSERT OR UPDATE OF "referralId" ON "Run"
  FOR EACH ROW WHEN (NEW."referralId" IS NOT NULL) EXECUTE FUNCTION refuse_seed('referralId');

CREATE TRIGGER "Inbox_no_seed" BEFORE INSERT OR UPDATE ON "Inbox"
  FOR EACH ROW WHEN (NEW.message ->> 'reviewId' IS NOT NULL) EXECUTE FUNCTION refuse_seed('message', 'reviewId');

CREATE TRIGGER "Review_seed_is_fixed" BEFORE UPDATE OF "coversId" ON "Review"
  FOR EACH ROW WHEN (NEW."coversId" IS DISTINCT FROM OLD."coversId") EXECUTE FUNCTION refuse_change();

-- The queue reads open items by due time, however many closed ones there are.
CREATE INDEX "Review_open_by_due" ON "Review" ("dueAt", "id") WHERE "closedAt" IS NULL;
CREATE INDEX "Review_open_by_queue" ON "Review" ("queueKey", "dueAt", "id") WHERE "closedAt" IS NULL;
