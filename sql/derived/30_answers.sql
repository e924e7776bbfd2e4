CREATE VIEW answers AS
SELECT o.model, o.task, o.split, o.item_id, o.mode, i.cluster_id, i.question, i.options, i.answer, i.flags,
       o.output, o.status,
       official.predicted, official.score, corrected.predicted AS corrected_predicted, corrected.score AS corrected_score,
       o.sample, r.stale
FROM outputs o
LEFT JOIN results r USING (model, task, split)
LEFT JOIN items i USING (task, split, item_id)
LEFT JOIN scores official ON official.protocol = 'official'
    AND (official.model, official.task, official.split, official.item_id) = (o.model, o.task, o.split, o.item_id)
    AND official.mode IS NOT DISTINCT FROM o.mode AND official.sample IS NOT DISTINCT FROM o.sample
LEFT JOIN scores corrected ON corrected.protocol = 'corrected'
    AND (corrected.model, corrected.task, corrected.split, corrected.item_id) = (o.model, o.task, o.split, o.item_id)
    AND corrected.mode IS NOT DISTINCT FROM o.mode AND corrected.sample IS NOT DISTINCT FROM o.sample;
