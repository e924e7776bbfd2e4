COMMENT ON TABLE generated_questions IS 'What `generate` made for each task and case. The questions are in `items`.';
COMMENT ON COLUMN generated_questions.task IS 'The task.';
COMMENT ON COLUMN generated_questions.case_id IS 'The case, as in `cases`, or the contract.';
COMMENT ON COLUMN generated_questions.seed IS 'The seed with which they were made.';
COMMENT ON COLUMN generated_questions.questions IS 'How many questions were made.';
COMMENT ON COLUMN generated_questions.generator IS 'The model that was asked to write options; null if none was.';
COMMENT ON COLUMN generated_questions.kept IS 'The questions whose options the generator wrote.';
COMMENT ON COLUMN generated_questions.rejected IS 'The questions for which the generator''s work was rejected, or the cells that got no altered copy, by reason.';
