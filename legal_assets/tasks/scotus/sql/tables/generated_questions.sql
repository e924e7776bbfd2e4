CREATE TABLE generated_questions (
    task VARCHAR,
    case_id VARCHAR,
    seed BIGINT,
    questions INTEGER,
    generator VARCHAR,
    kept INTEGER,
    rejected JSON
);
