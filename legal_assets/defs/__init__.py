"""The only code that defines Dagster things: assets, checks, resources, jobs and sensors."""

import warnings

# The version of Dagster is bounded, so its notices about features that may change are nothing a user can act on.
warnings.filterwarnings("ignore", message=r".* is currently in (beta|preview), and may have breaking changes")
