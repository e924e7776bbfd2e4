-- The database is found by this view's name, so that it also works attached to one of your own.
CREATE VIEW dictionary AS
WITH relations AS (
    SELECT database_name, table_name, comment FROM duckdb_tables() WHERE schema_name = 'main'
    UNION ALL
    SELECT database_name, view_name, comment FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal
)
SELECT table_name, r.comment AS table_comment, c.column_name, c.data_type, c.comment AS column_comment
FROM relations r
JOIN duckdb_columns() c USING (database_name, table_name)
WHERE c.schema_name = 'main' AND database_name IN (SELECT database_name FROM relations WHERE table_name = 'dictionary')
ORDER BY table_name, c.column_index;
