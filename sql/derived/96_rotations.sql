COMMENT ON COLUMN rotations.cut_off IS 'Whether the reply ran out of tokens.';
