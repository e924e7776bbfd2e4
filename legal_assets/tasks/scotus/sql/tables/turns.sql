-- bulk
CREATE TABLE turns (
    case_id VARCHAR,
    turn_index INTEGER,
    conversation_id INTEGER,
    speaker VARCHAR,
    role VARCHAR,
    text VARCHAR
);
