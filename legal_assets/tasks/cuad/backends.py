"""`predictions:` takes the official `nbest_predictions_.json`."""

from legal_assets.models.additions import Additions

ADDITIONS = Additions(layouts=["legal_assets.tasks.cuad.nbest:NBestPredictions"])
