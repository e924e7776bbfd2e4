"""The HTML report and its charts, made from the published database alone."""
