CREATE VIEW health AS
SELECT model, task, split, requests,
       cut_off / requests AS cut_off, refused / requests AS refused, unreadable_count / requests AS unreadable,
       truncated / requests AS truncated, failed / requests AS failed, sound, health AS message
FROM results;
