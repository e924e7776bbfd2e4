title: Retrieval
score: "The score says how well the sources that a system returned match the relevant ones."
method: >-
  Only the sources that a system returns are scored. With graded documents the score is nDCG at 10, in which a document
  that nobody graded counts as irrelevant. With gold passages it is the mean F1 of the characters retrieved.
