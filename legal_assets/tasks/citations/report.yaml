method: >-
  Finding citations of statutes and cases in German court decisions. The score is F1 over spans that match exactly, summed
  over the documents. Official follows the benchmark of legal-reference-extraction. Corrected also demands the right type,
  pairs overlapping spans in the best possible way, and counts an omitted field as wrong. The citations of a document on
  which an extractor fails count as missed.
about_metrics: >-
  How well each extractor finds citations in German court decisions, in percent. Precision is the share of its finds that
  are right, recall the share of the true citations that it finds, and F1 balances the two. An exact match has the same
  start and end, and an overlap needs one shared character. An invented citation is not in the document at all.
metrics:
  exact_precision: Exact precision
  exact_recall: Exact recall
  exact_f1: Exact F1
  overlap_f1: Overlap F1
  law_exact_f1: Statutes, exact F1
  case_exact_f1: Cases, exact F1
  invented: Invented
faults:
  citation_records: Some documents or annotations break the JSON schemas
  citation_documents: Some documents are empty or repeated, or the set has none
  citation_ids: Some citation ids are repeated in their document
  citation_spans: Some spans are misplaced, empty, repeated or nested
  citation_vocabulary: Some types, kinds, structure keys or relation labels are unknown
  citation_links: Some relations lead outside their document
