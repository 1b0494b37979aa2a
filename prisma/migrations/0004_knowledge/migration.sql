-- Every search reads the whole list of pending entries, so it is kept short.
CREATE INDEX "Passage_terms" ON "Passage" USING gin (terms) WITH (gin_pending_list_limit = 512);
-- Ranking reads these for thousands of passages, and must not have to unpack them.
ALTER TABLE "Passage" SET (toast_tuple_target = 8000);

CREATE INDEX "PassageVector_384" ON "PassageVector" USING hnsw ((embedding::vector(384)) vector_ip_ops) WHERE vector_dims(embedding) = 384;
CREATE INDEX "PassageVector_768" ON "PassageVector" USING hnsw ((embedding::vector(768)) vector_ip_ops) WHERE vector_dims(embedding) = 768;
CREATE INDEX "PassageVector_1024" ON "PassageVector" USING hnsw ((embedding::vector(1024)) vector_ip_ops) WHERE vector_dims(embedding) = 1024;
CREATE INDEX "PassageVector_1536" ON "PassageVector" USING hnsw ((embedding::vector(1536)) vector_ip_ops) WHERE vector_dims(embedding) = 1536;

CREATE FUNCTION count_terms() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "Term" AS t (id, passages)
  SELECT term, count(*) * CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END
  FROM changed, unnest(terms || 0) AS term GROUP BY term ORDER BY term
  ON CONFLICT (id) DO UPDATE SET passages = t.passages + excluded.passages;
  IF TG_OP = 'DELETE' THEN
    DELETE FROM "Term" WHERE passages = 0 AND id IN (SELECT unnest(terms) FROM changed);
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER count_added AFTER INSERT ON "Passage" REFERENCING NEW TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION count_terms();
CREATE TRIGGER count_removed AFTER DELETE ON "Passage" REFERENCING OLD TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION count_terms();

-- The document's dates stay, because evidence cites them. All that was made from its text goes with the text.
CREATE FUNCTION erase_document() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM "Passage" WHERE "documentId" = OLD.id;
  NEW.title = NEW.key;
  NEW.digest = NULL;
  NEW."passageCount" = 0;
  RETURN NEW;
END $$;

CREATE TRIGGER erase BEFORE UPDATE OF "payloadId" ON "Document"
  FOR EACH ROW WHEN (NEW."payloadId" IS NULL AND OLD."payloadId" IS NOT NULL) EXECUTE FUNCTION erase_document();
