about_metrics: >-
  The area under the curve of precision over recall, and precision at a recall, are CUAD's own scores. They need a
  probability for each predicted span.
metrics:
  aupr: Area under the precision-recall curve
  prec_at_80_recall: Precision at 80% recall
  prec_at_90_recall: Precision at 90% recall
  span_f1: F1 over marked spans
printed: [aupr, prec_at_80_recall, prec_at_90_recall, f1, false_no_clause_rate]
