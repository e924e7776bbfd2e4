-- From which files, weights and code did each result come?
SELECT model, task, split, complete, model_revision, len(input_files) AS files, l.dataset_version, code_version, created_at
FROM lineage l JOIN results USING (model, task, split)
ORDER BY ALL;
