-- The ledger's two writes. Each is one statement, so no lock waits on a process that has stalled, and each
-- locks its accounts in the order of their ids, so they cannot deadlock. Holds come and go too fast for the
-- planner's statistics, which would have it scan a table full of dead rows.

-- Grants each claim as many units as all of its accounts can afford, or says which account fell short.
-- A null limit is no limit: comparisons with it are never true, and least() passes over it.
CREATE FUNCTION reserve_holds(limits json, claims json) RETURNS json
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  ids text[]; is_closed boolean[]; was_refused boolean[];
  micros_left bigint[]; tokens_left bigint[]; calls_left int[];
  micros_held bigint[]; tokens_held bigint[]; calls_made int[];
  claim record; account text; i int; lacks text; units bigint; cost bigint; size bigint;
  answers json[] := '{}';
BEGIN
  WITH asked AS (
    SELECT * FROM json_to_recordset(limits)
      AS l(id text, micros bigint, tokens bigint, calls int, "keepUntil" timestamptz)
  ), locked AS (
    INSERT INTO "Account" AS a (id, "keepUntil") SELECT id, "keepUntil" FROM asked ORDER BY id
    ON CONFLICT (id) DO UPDATE SET closed = a.closed
    RETURNING a.*
  )
  SELECT array_agg(id), array_agg(a.closed), array_agg(a.refused),
    array_agg(l.micros - a.micros - a."heldMicros"), array_agg(l.tokens - a.tokens - a."heldTokens"),
    array_agg(l.calls - a.calls), array_agg(a."heldMicros"), array_agg(a."heldTokens"), array_agg(a.calls)
  INTO ids, is_closed, was_refused, micros_left, tokens_left, calls_left, micros_held, tokens_held, calls_made
  FROM locked a JOIN asked l USING (id);

  FOR claim IN SELECT * FROM json_to_recordset(claims) AS c(
    id text, accounts text[], micros bigint, tokens bigint, "unitMicros" numeric, "unitTokens" int,
    "leastUnits" bigint, "mostUnits" bigint, tentative boolean, "leaseMs" bigint,
    "callKey" text, attempt int, "runId" uuid, record json)
  LOOP
    IF claim."callKey" IS NOT NULL THEN
      -- A driver that has been replaced may ask again for a call that its successor has already made.
      IF EXISTS (SELECT 1 FROM "Call" WHERE key = claim."callKey" AND attempt = claim.attempt) THEN
        answers := answers || json_build_object('is', 'recorded');
        CONTINUE;
      ELSIF EXISTS (SELECT 1 FROM "Hold" WHERE id = claim.id) THEN
        answers := answers || json_build_object('is', 'left_over');
        CONTINUE;
      END IF;
    END IF;

    units := claim."mostUnits";
    lacks := NULL;
    cost := claim.micros + ceil(claim."leastUnits" * claim."unitMicros");
    size := claim.tokens + claim."leastUnits" * claim."unitTokens";
    FOREACH account IN ARRAY claim.accounts LOOP
      i := array_position(ids, account);
      lacks := CASE
        WHEN is_closed[i] THEN 'closed'
        WHEN cost > 0 AND cost > micros_left[i] THEN 'micros'
        WHEN size > 0 AND size > tokens_left[i] THEN 'tokens'
        WHEN calls_left[i] < 1 THEN 'calls'
      END;
      EXIT WHEN lacks IS NOT NULL;
      units := least(units,
        floor((micros_left[i] - claim.micros) / nullif(claim."unitMicros", 0)),
        (tokens_left[i] - claim.tokens) / nullif(claim."unitTokens", 0));
    END LOOP;
    IF lacks IS NOT NULL THEN
      was_refused[i] := was_refused[i] OR NOT claim.tentative;
      answers := answers || json_build_object('is', 'short', 'account', account, 'of', lacks,
        'needed', CASE lacks WHEN 'micros' THEN cost WHEN 'tokens' THEN size ELSE 1 END,
        'left', greatest(0, CASE lacks WHEN 'micros' THEN micros_left[i] WHEN 'tokens' THEN tokens_left[i] END));
      CONTINUE;
    END IF;

    cost := claim.micros + ceil(units * claim."unitMicros");
    size := claim.tokens + units * claim."unitTokens";
    FOREACH account IN ARRAY claim.accounts LOOP
      i := array_position(ids, account);
      micros_left[i] := micros_left[i] - cost;
      micros_held[i] := micros_held[i] + cost;
      tokens_left[i] := tokens_left[i] - size;
      tokens_held[i] := tokens_held[i] + size;
      calls_left[i] := calls_left[i] - 1;
      calls_made[i] := calls_made[i] + 1;
    END LOOP;
    INSERT INTO "Hold" (id, accounts, micros, tokens, "callKey", attempt, "runId", record, "expiresAt")
    VALUES (claim.id, claim.accounts, cost, size, claim."callKey", claim.attempt, claim."runId", claim.record,
      clock_timestamp() + claim."leaseMs" * interval '1 millisecond');
    answers := answers || json_build_object('is', 'held', 'units', units, 'micros', cost, 'tokens', size);
  END LOOP;

  UPDATE "Account" a SET "heldMicros" = n.micros, "heldTokens" = n.tokens, calls = n.calls, refused = n.refused
  FROM unnest(ids, micros_held, tokens_held, calls_made, was_refused) AS n(id, micros, tokens, calls, refused)
  WHERE a.id = n.id AND a.id = ANY(ids);
  RETURN array_to_json(answers);
END $$;

-- Turns holds into spend, and returns the ids of those that nobody had settled before.
CREATE FUNCTION settle_holds(charges json) RETURNS SETOF text
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  settled text[]; lost boolean;
BEGIN
  WITH charge AS (
    SELECT * FROM json_to_recordset(charges)
      AS c(id text, micros bigint, tokens bigint, fallback boolean, required boolean)
  ), won AS (
    DELETE FROM "Hold" WHERE id = ANY(ARRAY(SELECT id FROM charge)) RETURNING id, accounts, micros, tokens
  ), posted AS (
    INSERT INTO "Account" AS a (id, micros, tokens, "heldMicros", "heldTokens", fallback, "keepUntil")
    SELECT account, sum(c.micros), sum(c.tokens), sum(w.micros), sum(w.tokens), bool_or(c.fallback IS TRUE), now()
    FROM won w JOIN charge c USING (id), unnest(w.accounts) AS account
    GROUP BY account ORDER BY account
    ON CONFLICT (id) DO UPDATE
    SET micros = a.micros + excluded.micros, "heldMicros" = a."heldMicros" - excluded."heldMicros",
        tokens = a.tokens + excluded.tokens, "heldTokens" = a."heldTokens" - excluded."heldTokens",
        fallback = a.fallback OR excluded.fallback
  )
  SELECT array_agg(w.id) FILTER (WHERE w.id IS NOT NULL), bool_or(c.required AND w.id IS NULL)
  INTO settled, lost FROM charge c LEFT JOIN won w USING (id);
  IF lost THEN
    RAISE EXCEPTION 'A hold of this batch was already settled';
  END IF;
  RETURN QUERY SELECT unnest(settled);
END $$;
