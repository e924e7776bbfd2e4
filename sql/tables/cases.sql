CREATE TABLE cases (
    case_id VARCHAR,
    docket VARCHAR,
    argued DATE,
    turns INTEGER,
    conversations INTEGER,
    source VARCHAR
);
