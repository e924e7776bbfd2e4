COMMENT ON VIEW scores_by_column IS 'A score with its interval for each value of each key in the items'' metadata.';
COMMENT ON COLUMN scores_by_column.n IS 'Items counted. The samples of one item count once.';
COMMENT ON COLUMN scores_by_column.metric IS 'What the score is: accuracy, the judge''s grade, or word overlap (ROUGE).';
