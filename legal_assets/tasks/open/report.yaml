title: Open questions
method: >-
  A second model, the judge, grades each answer against its reference or against each criterion of its rubric. An answer
  that the judge could not grade is left out. Without a judge the score is only word overlap.
answer_notes:
  Authorities cited: >-
    SELECT model, task, split, item_id, string_agg(DISTINCT citation || ': ' || status, chr(10)
    ORDER BY citation || ': ' || status) AS note FROM cited GROUP BY ALL
  Quotations: >-
    SELECT model, task, split, item_id, string_agg(DISTINCT status || ': ' || left(quote, 200), chr(10)
    ORDER BY status || ': ' || left(quote, 200)) AS note FROM quotes GROUP BY ALL
  Went wrong in: >-
    SELECT model, task, split, item_id, string_agg(DISTINCT cause, ', ' ORDER BY cause) AS note
    FROM causes WHERE cause IN ('retrieval', 'reading') GROUP BY ALL
