-- A judged task is a leaderboard of its own, so each row has one result.
UPDATE leaderboard SET note = concat_ws('; ', 'judged by ' || r.judge, leaderboard.note)
FROM results r
WHERE r.judge IS NOT NULL AND r.benchmark = leaderboard.benchmark AND r.model = leaderboard.model
  AND r.split = leaderboard.split;
