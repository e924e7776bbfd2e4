-- bulk
CREATE TABLE answer_outcomes (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    sample INTEGER,
    has_answer BOOLEAN,
    outcome VARCHAR
);
