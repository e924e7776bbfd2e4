COMMENT ON COLUMN items.source_row IS 'The line or row of that file, from 1; null where the file has no rows.';
COMMENT ON COLUMN items_history.source_row IS 'The line or row of that file, from 1; null where the file has no rows.';

COMMENT ON COLUMN result_history.cause IS 'What changed since the earlier result: items, prompt, model, options or scorer, joined by commas; or rerun. Null for a first result.';
COMMENT ON COLUMN result_history.cause_detail IS 'The counts and settings behind the cause.';
COMMENT ON COLUMN result_history.items_added IS 'Items that the earlier result lacked.';
COMMENT ON COLUMN result_history.items_removed IS 'Items of the earlier result that are gone.';
COMMENT ON COLUMN result_history.items_changed IS 'Items with the same id and other content.';
COMMENT ON COLUMN result_history.prompts_changed IS 'Items in both results whose prompt differs, apart from a system message.';
COMMENT ON COLUMN result_history.replies_changed IS 'Items in both results whose reply differs.';
COMMENT ON COLUMN result_history.verdicts_changed IS 'Items in both results whose score differs, under either protocol.';

COMMENT ON VIEW result_changes IS 'Each result that replaced another, with the cause and both scores. changes_since(date) gives the recent ones.';
COMMENT ON COLUMN result_changes.model IS 'The model, as it was named on the command line.';
COMMENT ON COLUMN result_changes.task IS 'The task.';
COMMENT ON COLUMN result_changes.split IS 'The split of the task.';
COMMENT ON COLUMN result_changes.created_at IS 'When the result was stored, in UTC.';
COMMENT ON COLUMN result_changes.score_before IS 'The earlier official score, as the mean of the modes.';
COMMENT ON COLUMN result_changes.score_after IS 'The later one.';
COMMENT ON COLUMN result_changes.difference IS 'The later score minus the earlier.';
COMMENT ON COLUMN result_changes.cause IS 'What changed since the earlier result: items, prompt, model, options or scorer, joined by commas; or rerun. Null for a first result.';
COMMENT ON COLUMN result_changes.cause_detail IS 'The counts and settings behind the cause.';
COMMENT ON COLUMN result_changes.items_added IS 'Items that the earlier result lacked.';
COMMENT ON COLUMN result_changes.items_removed IS 'Items of the earlier result that are gone.';
COMMENT ON COLUMN result_changes.items_changed IS 'Items with the same id and other content.';
COMMENT ON COLUMN result_changes.prompts_changed IS 'Items in both results whose prompt differs, apart from a system message.';
COMMENT ON COLUMN result_changes.replies_changed IS 'Items in both results whose reply differs.';
COMMENT ON COLUMN result_changes.verdicts_changed IS 'Items in both results whose score differs, under either protocol.';
COMMENT ON COLUMN result_changes.result_id IS 'The result, as in result_history.';
COMMENT ON COLUMN result_changes.previous_result_id IS 'The result that this one replaced.';
COMMENT ON COLUMN result_changes.is_current IS 'True if it has not been replaced.';

COMMENT ON VIEW lineage_history IS 'The rows of lineage for every result, current or replaced.';
COMMENT ON COLUMN lineage_history.result_id IS 'The result, as in result_history.';
COMMENT ON COLUMN lineage_history.previous_result_id IS 'The result that this one replaced.';
COMMENT ON COLUMN lineage_history.is_current IS 'True if it has not been replaced.';
COMMENT ON COLUMN lineage_history.cause IS 'What changed since the earlier result: items, prompt, model, options or scorer, joined by commas; or rerun. Null for a first result.';
COMMENT ON COLUMN lineage_history.model IS 'The model, as it was named on the command line.';
COMMENT ON COLUMN lineage_history.task IS 'The task.';
COMMENT ON COLUMN lineage_history.split IS 'The split of the task.';
COMMENT ON COLUMN lineage_history.input_files IS 'The files behind the items, with their hashes.';
COMMENT ON COLUMN lineage_history.dataset_version IS 'A hash of the items'' content.';
COMMENT ON COLUMN lineage_history.model_revision IS 'The model''s revision or weight hash.';
COMMENT ON COLUMN lineage_history.settings IS 'The model''s settings and the run''s options.';
COMMENT ON COLUMN lineage_history.prompt_version IS 'The declared version of the prompt, with any wording that the user wrote.';
COMMENT ON COLUMN lineage_history.scorer_version IS 'The declared version of the scorer.';
COMMENT ON COLUMN lineage_history.code_version IS 'The package''s version and a hash of its declared versions.';
COMMENT ON COLUMN lineage_history.dagster_run_id IS 'The Dagster run that made the outputs.';
COMMENT ON COLUMN lineage_history.created_at IS 'When the result was stored, in UTC.';

COMMENT ON COLUMN lineage.result_id IS 'The result, as in result_history.';

COMMENT ON COLUMN scores.stale IS 'True if the dataset or the scorer has changed since this verdict, as in results.';

COMMENT ON COLUMN answers.sample IS 'Which of the item''s samples this is, from 0; null in a run without sampling.';
COMMENT ON COLUMN answers.stale IS 'True if the dataset or the scorer has changed since this verdict, as in results.';

COMMENT ON COLUMN unreadable_replies.sample IS 'Which of the item''s samples this is, from 0; null in a run without sampling.';

COMMENT ON COLUMN score_changes.sample IS 'Which of the item''s samples this is, from 0; null in a run without sampling.';

COMMENT ON COLUMN leaderboard.size IS 'For a published model, its number of parameters, such as 13B.';
COMMENT ON COLUMN leaderboard.domain IS 'For a published model, General or Legal.';
COMMENT ON COLUMN leaderboard.built_on IS 'For a published model, the model that it was trained from.';
