"""`predictions:` takes a sheet in the layout of the review table."""

from legal_assets.models.additions import Additions

ADDITIONS = Additions(layouts=["legal_assets.tasks.fields.vendor_sheet:ReviewSheet"])
