-- An official scorer that is only approximated says so beside every score that includes its task.
UPDATE metrics SET note = d.official_note
FROM datasets d
WHERE d.task = metrics.task AND d.split = metrics.split AND metrics.protocol = 'official';

UPDATE leaderboard SET note = concat_ws('; ', leaderboard.note, notes.note)
FROM (
    SELECT benchmark, model, split, level, string_agg(DISTINCT note, '; ' ORDER BY note) AS note
    FROM (
        SELECT benchmark, model, split, note,
               unnest([each.level FOR each IN benchmark_levels IF each.task = datasets.task] || ['total']) AS level
        FROM metrics JOIN datasets USING (task, split)
        WHERE metric = 'score' AND note IS NOT NULL
    )
    GROUP BY ALL
) notes
WHERE notes.benchmark = leaderboard.benchmark AND notes.model = leaderboard.model AND notes.split = leaderboard.split
  AND notes.level = leaderboard.level AND leaderboard.protocol = 'official' AND NOT leaderboard.published;

COMMENT ON COLUMN datasets.official_note IS 'Set where the official scorer is only approximated.';
COMMENT ON COLUMN metrics.note IS 'Set where the value only approximates that of the official scorer.';
COMMENT ON COLUMN results.imported IS 'True where the outputs were made elsewhere and imported.';
