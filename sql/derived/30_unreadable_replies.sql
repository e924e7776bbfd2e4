CREATE VIEW unreadable_replies AS
SELECT s.model, s.task, s.split, s.item_id, s.mode, s.protocol, o.status, o.output, s.sample
FROM scores s
JOIN outputs o ON (o.model, o.task, o.split, o.item_id) = (s.model, s.task, s.split, s.item_id)
    AND o.mode IS NOT DISTINCT FROM s.mode AND o.sample IS NOT DISTINCT FROM s.sample
WHERE s.unreadable > 0;
