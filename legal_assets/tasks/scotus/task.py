"""An oral-argument task."""

from collections.abc import Sequence

from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Item, Method, Prompt
from legal_assets.tasks.base import Check
from legal_assets.tasks.choice import ChoiceTask
from legal_assets.tasks.scotus import versions
from legal_assets.tasks.scotus.backgrounds import background_check
from legal_assets.tasks.scotus.kinds import MODES
from legal_assets.tasks.scotus.leaks import prompt_leaks
from legal_assets.tasks.scotus.prompts import build_prompt, load_wording


class OralArgumentTask(ChoiceTask):
    modes = MODES

    def __init__(self, name: str) -> None:
        self.name = name
        self._wording = load_wording()

    @property
    def prompt_version(self) -> str:
        return fingerprint(self._wording, versions.PROMPT.value)

    def prompt(self, item: Item, mode: int | None, method: Method) -> Prompt:
        return build_prompt(self._wording, item, mode or 1, method)

    def checks(self, items: Sequence[Item]) -> list[Check]:
        asked = [item for item in items if not item.excluded]
        leaking = tuple(item.item_id for item in asked if prompt_leaks(self._wording, item))
        leaks = Check("no_answer_leaks", leaking, f"{len(leaking)} of {len(asked)} items show their answer")
        return [leaks, *super().checks(items), background_check(items)]
