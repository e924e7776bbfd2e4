COMMENT ON VIEW documents IS 'The text of each document that a current item uses, exactly as models get it.';
COMMENT ON COLUMN documents.task IS 'The task.';
COMMENT ON COLUMN documents.split IS 'The split of the task.';
COMMENT ON COLUMN documents.document_id IS 'A hash of the name and the text. items.document_ids lists it.';
COMMENT ON COLUMN documents.name IS 'The document, as the task''s table names it.';
COMMENT ON COLUMN documents.text IS 'Its text.';
COMMENT ON COLUMN documents.places IS 'Where each page or clause starts in the text, in characters from 0, and its label.';
COMMENT ON COLUMN documents.ocr IS 'True if some of the text was read from a picture by OCR, and may have misread letters.';

COMMENT ON COLUMN items.document_ids IS 'The item''s documents in the table documents, in order.';
COMMENT ON COLUMN items_history.document_ids IS 'The item''s documents in the table documents_history, in order.';

COMMENT ON VIEW documents_history IS 'The documents of every result, current or not.';
COMMENT ON COLUMN documents_history.task IS 'The task.';
COMMENT ON COLUMN documents_history.split IS 'The split of the task.';
COMMENT ON COLUMN documents_history.document_id IS 'A hash of the name and the text. items_history.document_ids lists it.';
COMMENT ON COLUMN documents_history.name IS 'The document, as the task''s table names it.';
COMMENT ON COLUMN documents_history.text IS 'Its text.';
COMMENT ON COLUMN documents_history.places IS 'Where each page or clause starts in the text, in characters from 0, and its label.';
COMMENT ON COLUMN documents_history.ocr IS 'True if some of the text was read from a picture by OCR.';
