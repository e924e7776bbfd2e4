"""Back ends that find citations in a text and give their offsets."""
