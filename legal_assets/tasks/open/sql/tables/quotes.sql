-- bulk
CREATE TABLE quotes (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    sample INTEGER,
    quote VARCHAR,
    document VARCHAR,
    status VARCHAR,
    place VARCHAR,
    original VARCHAR,
    differences STRUCT(quoted VARCHAR, original VARCHAR)[],
    answer_start INTEGER,
    answer_end INTEGER,
    document_start INTEGER,
    document_end INTEGER
);
