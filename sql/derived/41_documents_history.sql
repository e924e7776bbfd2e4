CREATE VIEW documents_history AS
SELECT DISTINCT ON (task, split, document_id) * EXCLUDE (filename) FROM archive.documents;
