"""The home's `automation.yaml`."""

from fnmatch import fnmatchcase
from zoneinfo import available_timezones

from pydantic import BaseModel, ConfigDict, Field, field_validator

from legal_assets.core.home import Home
from legal_assets.engine.home_settings import read_settings

FILE_NAME = "automation.yaml"


class AutomationSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    nightly: str = "0 2 * * *"
    timezone: str = "UTC"
    sensor_seconds: int = Field(default=15, ge=1)
    ignore_models: list[str] = []

    @field_validator("nightly")
    @classmethod
    def _is_cron(cls, expression: str) -> str:
        from croniter import croniter

        if not (croniter.is_valid(expression) and len(expression.split()) in (1, 5)):
            raise ValueError("must be a cron expression with five fields, such as '0 2 * * *'")
        return expression

    @field_validator("timezone")
    @classmethod
    def _is_a_timezone(cls, name: str) -> str:
        if name != "UTC" and name not in available_timezones():
            raise ValueError("must be a name such as Europe/Berlin")
        return name

    def ignores(self, model: str) -> bool:
        return any(model == glob or fnmatchcase(model, glob) for glob in self.ignore_models)


def automation_settings(home: Home) -> AutomationSettings:
    return read_settings(home, FILE_NAME, AutomationSettings) or AutomationSettings()
