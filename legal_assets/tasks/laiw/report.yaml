method: >-
  Fourteen Chinese legal tasks on three levels: basic information retrieval (BIR), legal foundation inference (LFI) and
  complex legal application (CLA). Official follows LAiW's scorer: weighted F1 of the first listed label found anywhere in
  the reply, whole-text match for named entities, and ROUGE recall for written answers, which rewards long replies.
  Corrected takes the label that the reply evidently gives, F1 over entities, and ROUGE's F-measure. Published rows are the
  figures of LAiW's authors (github.com/Dai-shen/LAiW); they were not run here, and have no interval.
