COMMENT ON COLUMN results.cut_off IS 'Replies whose output budget ran out.';
COMMENT ON COLUMN results.refused IS 'Requests that the model or its provider declined.';
COMMENT ON COLUMN results.unreadable_count IS 'Replies in which no answer could be read.';
COMMENT ON COLUMN results.health IS 'What looks wrong with the set-up, and what to type; null if nothing does.';
COMMENT ON COLUMN results.sound IS 'False if the score says too little about the model to count as complete.';

COMMENT ON VIEW health IS 'For each result, the shares of replies that went wrong in some way.';
COMMENT ON COLUMN health.model IS 'The model, as it was named on the command line.';
COMMENT ON COLUMN health.task IS 'The task.';
COMMENT ON COLUMN health.split IS 'The split of the task.';
COMMENT ON COLUMN health.requests IS 'Requests of the result.';
COMMENT ON COLUMN health.cut_off IS 'The share whose output budget ran out.';
COMMENT ON COLUMN health.refused IS 'The share that was declined.';
COMMENT ON COLUMN health.unreadable IS 'The share in which no answer could be read.';
COMMENT ON COLUMN health.truncated IS 'The share whose prompt was too long and lost text.';
COMMENT ON COLUMN health.failed IS 'The share that got no reply.';
COMMENT ON COLUMN health.sound IS 'False if the score says too little about the model to count as complete.';
COMMENT ON COLUMN health.message IS 'The likely cause of a large share, and what to type.';

COMMENT ON VIEW spend IS 'Each request that was sent to a paid model, retries too. Its sum is the bill.';
COMMENT ON COLUMN spend.model IS 'The model, as it was named on the command line.';
COMMENT ON COLUMN spend.sent_at IS 'When its reply came, or when it was sent if none came, in UTC.';
COMMENT ON COLUMN spend.prompt_tokens IS 'Tokens of the prompt.';
COMMENT ON COLUMN spend.output_tokens IS 'Tokens of the reply, reasoning included.';
COMMENT ON COLUMN spend.cost_usd IS 'What it cost in US dollars; null if the price is not known or no reply came.';
COMMENT ON COLUMN spend.error IS 'What went wrong with it, if anything.';

COMMENT ON COLUMN cost.right_answers IS 'Right answers under the official protocol; null for a task with no right or wrong.';
COMMENT ON COLUMN cost.cost_per_right_answer IS 'The cost divided by the right answers, in US dollars.';
COMMENT ON COLUMN results.replies IS 'The requests without rotated ones. `cut_off`, `refused` and `unreadable_count` are counted among these.';
