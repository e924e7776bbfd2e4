title: Contract review
score: "The score is the F1 over values: it falls with each value that is wrong, missed or invented."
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
