-- An HNSW index needs a fixed length, and the model can change. These are the usual lengths; others are scanned.
CREATE INDEX "Vector_384" ON "Vector" USING hnsw ((embedding::vector(384)) vector_ip_ops) WHERE vector_dims(embedding) = 384;
CREATE INDEX "Vector_768" ON "Vector" USING hnsw ((embedding::vector(768)) vector_ip_ops) WHERE vector_dims(embedding) = 768;
CREATE INDEX "Vector_1024" ON "Vector" USING hnsw ((embedding::vector(1024)) vector_ip_ops) WHERE vector_dims(embedding) = 1024;
CREATE INDEX "Vector_1536" ON "Vector" USING hnsw ((embedding::vector(1536)) vector_ip_ops) WHERE vector_dims(embedding) = 1536;

CREATE INDEX "Vocabulary_unmade" ON "Vocabulary" ("capabilityId") WHERE sealed IS NULL;

-- What was learned from a request goes in the transaction that erases it. The rest is then learned again.
CREATE FUNCTION revise_learning() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "Vocabulary" AS v ("capabilityId", revision) VALUES (coalesce(NEW."capabilityId", OLD."capabilityId"), 1)
  ON CONFLICT ("capabilityId") DO UPDATE SET revision = v.revision + 1, sealed = NULL;
  IF TG_OP = 'DELETE' THEN
    DELETE FROM "Vector" WHERE "capabilityId" = OLD."capabilityId" AND learned;
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER revise AFTER INSERT OR DELETE ON "Lesson" FOR EACH ROW EXECUTE FUNCTION revise_learning();
