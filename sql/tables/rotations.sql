-- bulk
CREATE TABLE rotations (
    model VARCHAR,
    task VARCHAR,
    split VARCHAR,
    item_id VARCHAR,
    mode INTEGER,
    rotation INTEGER,
    output VARCHAR,
    letter VARCHAR,
    chosen VARCHAR,
    correct BOOLEAN,
    cut_off BOOLEAN
);
