"""Run config, which the UI's Launchpad shows as a typed form with these descriptions."""

from enum import Enum
from typing import TYPE_CHECKING, Any

import dagster as dg
from pydantic import Field, create_model

from legal_assets.core.options import RunOptions
from legal_assets.core.records import Method

if TYPE_CHECKING:
    OptionsConfig = dg.Config
else:
    # Dagster's form takes an enum's names, so they are spelled as the values are.
    _TYPES = {"method": Enum("Method", {method.value: method.value for method in Method})}
    # Every field of RunOptions, but each may stay unset.
    OptionsConfig = create_model(
        "OptionsConfig",
        __base__=dg.Config,
        **{
            name: (_TYPES.get(name, field.annotation) | None, Field(None, description=field.description))
            for name, field in RunOptions.model_fields.items()
        },
    )


class AskingConfig(dg.Config):
    variant: str | None = Field(None, description="Store the results as MODEL+VARIANT, beside the model's others.")
    max_cost: float | None = Field(None, ge=0, description="The most that this run may spend, in US dollars.")
    options: OptionsConfig = Field(OptionsConfig(), description="How the models are asked.")

    def given_options(self) -> dict[str, Any]:
        return self.options.model_dump(mode="json", exclude_none=True)


class OutputsConfig(AskingConfig):
    """With no option set, a stored result keeps its own."""

    partitions: list[str] = Field([], description="Keys as MODEL|TASK/SPLIT, in place of the selected ones.")


class CallConfig(AskingConfig):
    data: list[str] = Field([], description="Files, folders or hf://datasets/OWNER/NAME. Empty means the home's data.")
    models: list[str] = Field([], description="Such as openai:NAME, hf:ID or a name from the job add_model.")
    tasks: list[str] = Field([], description="Task names or globs. Empty means all.")
    split: str | None = Field(None, description="Only this split.")
    baselines: bool | None = Field(None, description="False leaves out the baselines that run beside the models.")
    study: str | None = Field(None, description="A study file. Fields that are set here take the place of its own.")
    orders: list[dict[str, Any]] = Field([], description="Set by the command line, in place of the fields above.")
    dry_run: bool = Field(False, description="Only show the requests, tokens and cost. No model is asked.")


class ModelConfig(dg.Config):
    name: str = Field(description="What the model is called in results, such as my-model.")
    model: str = Field(description="Its back end and id, such as openai:gpt-4o-mini or hf:OWNER/NAME.")
    base_url: str | None = Field(None, description="A server's address, such as http://localhost:8000/v1.")
    api_key_env: str | None = Field(None, description="The environment variable with the key. Never enter a key here.")
    input_price: float | None = Field(None, ge=0, description="US dollars for a million prompt tokens.")
    output_price: float | None = Field(None, ge=0, description="US dollars for a million output tokens.")
    auto_spend: bool | None = Field(
        None, description="Whether automation may pay for its requests. At first it may not."
    )
    settings: dict[str, Any] = Field({}, description="Any other setting of the back end, such as concurrency.")
