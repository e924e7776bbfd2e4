"""The stems and generator prompts of `resources/prompts/generation.yaml`."""

from pydantic import BaseModel, Field

from legal_assets.core.bundled import PROMPTS
from legal_assets.core.errors import ConfigError, InputError
from legal_assets.files.yaml_files import read_yaml

WORDING_FILE = PROMPTS / "generation.yaml"


class GenerationWording(BaseModel, extra="forbid", frozen=True):
    keyword_stem: str
    prediction_stem: str
    intention_stem: str
    exchange: str
    aims: list[str] = Field(min_length=4, max_length=26)
    pick: str
    word_aim: str
    keyword_distractors: str
    prediction_distractors: str


def load_generation_wording() -> GenerationWording:
    try:
        file = read_yaml(WORDING_FILE)
        return file.validate(GenerationWording, file.value)
    except InputError as error:
        raise ConfigError(str(error)) from error
