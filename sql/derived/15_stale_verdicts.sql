CREATE OR REPLACE VIEW scores AS
SELECT s.*, r.stale FROM archive.current_scores s LEFT JOIN results r USING (model, task, split);
