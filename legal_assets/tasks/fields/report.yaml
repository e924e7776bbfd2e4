title: Contract review
method: >-
  Each cell of the review table is asked on its own, and the answer is compared with the cell by its meaning. A cell with
  a value is right, wrong or missed. An empty cell is rightly absent, or invented. The score is the F1 over values, in
  which a wrong value counts as both missed and invented, so a system that finds nothing scores 0.
about_metrics: >-
  Wrong and missed are shares of the cells that have a value, and invented is a share of the empty cells. A passage is
  found if the contract has it word for word.
metrics:
  wrong_rate: Wrong values
  missed_rate: Missed values
  invented_rate: Invented values
  passage_found_rate: Passages found in the contract
  follows_document_rate: Answers that follow an altered contract
  old_answer_rate: Answers that are the original contract's
printed: [follows_document_rate, old_answer_rate]
answer_notes:
  Altered: >-
    SELECT model, task, split, item_id, min(alteration || '. The original had: ' || old_answer) AS note
    FROM altered_results GROUP BY ALL
  Outcome: >-
    SELECT model, task, split, item_id, string_agg(DISTINCT outcome, ', ' ORDER BY outcome) AS note
    FROM field_results GROUP BY ALL
  The passage given: >-
    SELECT model, task, split, item_id, min(concat_ws(chr(10), passage,
    '(' || concat_ws(', ', passage_status, passage_place, passage_changes) || ')')) AS note
    FROM field_results WHERE passage IS NOT NULL GROUP BY ALL
  The passage in the review table: >-
    SELECT model, task, split, item_id, min(expected_passage) AS note
    FROM field_results WHERE type <> 'clause' AND outcome IN ('wrong', 'missed') GROUP BY ALL
