-- A run's state is written at every step, and the default compression takes several times as long as lz4.
DO $$
BEGIN
  ALTER TABLE "Run" ALTER COLUMN state SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END
$$;
