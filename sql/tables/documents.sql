-- bulk
CREATE TABLE documents (
    task VARCHAR,
    split VARCHAR,
    document_id VARCHAR,
    name VARCHAR,
    text VARCHAR,
    places STRUCT(start INTEGER, label VARCHAR)[],
    ocr BOOLEAN
);
