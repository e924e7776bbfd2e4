-- A result is stored once, but whether it still matches its dataset changes, so that is decided at each publishing.
-- An imported result is scored against its own truths, so no dataset can outdate it.
UPDATE results SET stale = split <> 'imported' AND NOT EXISTS (
    SELECT 1 FROM datasets d
    WHERE d.task = results.task AND d.split = results.split AND d.dataset_version = results.dataset_version
);

UPDATE results SET complete = NOT stale AND NOT limited AND failed = 0 AND EXISTS (
    SELECT 1 FROM datasets d WHERE d.task = results.task AND d.split = results.split AND d.complete
);

UPDATE metrics SET complete = r.complete
FROM results r
WHERE r.model = metrics.model AND r.task = metrics.task AND r.split = metrics.split;
