CREATE VIEW health AS
SELECT model, task, split, requests,
       cut_off / replies AS cut_off, refused / replies AS refused, unreadable_count / replies AS unreadable,
       truncated / requests AS truncated, failed / requests AS failed, sound, health AS message
FROM results;
