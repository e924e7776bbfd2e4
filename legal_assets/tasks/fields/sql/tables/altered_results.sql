-- bulk
CREATE TABLE altered_results (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    document VARCHAR,
    field VARCHAR,
    alteration VARCHAR,
    old_answer VARCHAR,
    new_answer VARCHAR,
    given VARCHAR,
    verdict VARCHAR
);
