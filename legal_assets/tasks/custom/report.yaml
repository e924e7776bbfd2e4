title: Tasks of your own
method: >-
  Unless a task's definition names another metric, choices and labels are scored by accuracy (balanced accuracy for a
  LegalBench task), and written answers by the mean F-measure of ROUGE-1, ROUGE-2 and ROUGE-L, or by a judge where the
  leaderboard names one.
