title: Open questions
score: "The score is the mean grade of the answers, or without a judge only their word overlap with the reference."
method: >-
  A second model, the judge, grades each answer against its reference or against each criterion of its rubric. An answer
  that the judge could not grade is left out. Without a judge the score is only word overlap.
answer_notes:
  Went wrong in: >-
    SELECT model, task, split, item_id, string_agg(DISTINCT cause, ', ' ORDER BY cause) AS note
    FROM causes WHERE cause IN ('retrieval', 'reading') GROUP BY ALL
