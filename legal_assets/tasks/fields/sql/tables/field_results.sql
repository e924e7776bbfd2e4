-- bulk
CREATE TABLE field_results (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    document VARCHAR,
    field VARCHAR,
    type VARCHAR,
    expected VARCHAR,
    given VARCHAR,
    outcome VARCHAR,
    expected_passage VARCHAR,
    passage VARCHAR,
    passage_status VARCHAR,
    passage_changes VARCHAR,
    passage_file VARCHAR,
    passage_place VARCHAR,
    passage_start INTEGER,
    passage_end INTEGER
);
