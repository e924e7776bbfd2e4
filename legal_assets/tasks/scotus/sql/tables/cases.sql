CREATE TABLE cases (
    case_id VARCHAR,
    docket VARCHAR,
    argued DATE,
    hearings INTEGER,
    turns INTEGER,
    conversations INTEGER,
    conversation_rule VARCHAR,
    background VARCHAR,
    source VARCHAR
);
