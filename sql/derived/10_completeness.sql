-- The product made no prompt for an imported result.
ALTER TABLE results ADD COLUMN imported BOOLEAN DEFAULT false;
UPDATE results SET imported = true
FROM lineage l
WHERE l.model = results.model AND l.task = results.task AND l.split = results.split AND l.prompt_version IS NULL;

-- A result is stored once, but the planner's verdict on it changes.
ALTER TABLE results ADD COLUMN stale_reason VARCHAR;
UPDATE results SET stale_reason = v.reason
FROM archive.stale_results v
WHERE v.model = results.model AND v.task = results.task AND v.split = results.split;
UPDATE results SET stale = stale_reason IS NOT NULL;

UPDATE results SET base_model = model WHERE base_model IS NULL;
UPDATE results SET replies = requests WHERE replies IS NULL;

UPDATE results SET sound = true WHERE sound IS NULL;

UPDATE results SET complete = sound AND NOT stale AND NOT limited AND failed = 0 AND EXISTS (
    SELECT 1 FROM datasets d WHERE d.task = results.task AND d.split = results.split AND (d.complete OR imported)
);

UPDATE metrics SET complete = r.complete, base_model = r.base_model, variant = r.variant
FROM results r
WHERE r.model = metrics.model AND r.task = metrics.task AND r.split = metrics.split;
