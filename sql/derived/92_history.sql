COMMENT ON COLUMN items.source_row IS 'The line or row of that file, from 1; null where the file has no rows.';
COMMENT ON COLUMN items_history.source_row IS 'The line or row of that file, from 1; null where the file has no rows.';
