CREATE TABLE review_summaries (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    reviews INTEGER,
    answers INTEGER,
    lapsed INTEGER,
    score_reviewed DOUBLE,
    ci_low DOUBLE,
    ci_high DOUBLE,
    judge_bias DOUBLE,
    bias_low DOUBLE,
    bias_high DOUBLE,
    agreement DOUBLE,
    correlation DOUBLE,
    reviews_to_halve INTEGER,
    note VARCHAR
);
