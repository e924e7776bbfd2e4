COMMENT ON VIEW answer_outcomes IS 'Whether each reply to an open question is right, wrong, declined or invented.';
COMMENT ON COLUMN answer_outcomes.model IS 'The model that answered.';
COMMENT ON COLUMN answer_outcomes.task IS 'The task.';
COMMENT ON COLUMN answer_outcomes.split IS 'The split of the task.';
COMMENT ON COLUMN answer_outcomes.item_id IS 'The question.';
COMMENT ON COLUMN answer_outcomes.sample IS 'Which of the samples of the item, from 0. Null in a run without sampling.';
COMMENT ON COLUMN answer_outcomes.has_answer IS 'False where the row is marked as having no answer.';
COMMENT ON COLUMN answer_outcomes.outcome IS 'right, wrong, missed (declined though there is an answer), invented or rightly absent. Null where it takes a grade and there is none.';
