CREATE TRIGGER "Leaf_immutable" BEFORE UPDATE OR DELETE OR TRUNCATE ON "Leaf"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- Administrative events and access records, which the activity log pages through. Runs do not pay for it.
CREATE INDEX "Event_activity" ON "Event" ("at", "id")
  WHERE "runId" IS NULL AND stream NOT LIKE 'review:%' AND stream NOT LIKE 'model:%';
