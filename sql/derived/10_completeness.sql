-- The product made no prompt for an imported result.
ALTER TABLE results ADD COLUMN imported BOOLEAN DEFAULT false;
UPDATE results SET imported = true
FROM lineage l
WHERE l.model = results.model AND l.task = results.task AND l.split = results.split AND l.prompt_version IS NULL;

-- A result is stored once, but whether it still matches its dataset changes, so that is decided at each publishing.
-- An imported result is scored against its own truths, so no dataset can outdate it.
UPDATE results SET stale = NOT imported AND NOT EXISTS (
    SELECT 1 FROM datasets d
    WHERE d.task = results.task AND d.split = results.split AND d.dataset_version = results.dataset_version
);

-- Scores from two versions of a scorer cannot be ranked together.
UPDATE results SET stale = true
FROM archive.outdated_scorers o
WHERE o.model = results.model AND o.task = results.task AND o.split = results.split;

UPDATE results SET base_model = model WHERE base_model IS NULL;
UPDATE results SET replies = requests WHERE replies IS NULL;

-- An earlier release scored a reply that ran out of tokens while thinking as wrong, and noted nothing.
UPDATE results
SET sound = false,
    health = format('{} of {} replies used up their tokens while thinking, and gave no answer. ', u.unfinished, u.replies)
        || 'Run it again. If that does not help, raise --max-tokens.'
FROM (
    SELECT model, task, split, count(*) AS replies, count(*) FILTER (
        (trim(output) = '' AND (detail ->> 'finish_reason') = 'length')
        OR (regexp_matches(output, '(?i)^\s*[<\[]think(ing)?[>\]]') AND NOT regexp_matches(output, '(?i)[<\[]/think'))
    ) AS unfinished
    FROM unchecked_outputs GROUP BY ALL
) u
WHERE u.model = results.model AND u.task = results.task AND u.split = results.split AND u.unfinished > 0.05 * u.replies;

UPDATE results SET sound = true WHERE sound IS NULL;

UPDATE results SET complete = sound AND NOT stale AND NOT limited AND failed = 0 AND EXISTS (
    SELECT 1 FROM datasets d WHERE d.task = results.task AND d.split = results.split AND (d.complete OR imported)
);

UPDATE metrics SET complete = r.complete, base_model = r.base_model, variant = r.variant
FROM results r
WHERE r.model = metrics.model AND r.task = metrics.task AND r.split = metrics.split;
