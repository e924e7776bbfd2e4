"""The arguments of `evaluate`, checked and resolved."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import chdir
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from legal_assets.core.arguments import Location, Names, check_cap, several, texts
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions, typed_options
from legal_assets.engine.orders import Order
from legal_assets.engine.selection import Scope
from legal_assets.engine.studies import read_study
from legal_assets.models.base import ModelSpec
from legal_assets.models.prompt_files import prompt_template
from legal_assets.models.registry import recall_model, resolve_models
from legal_assets.store import locations
from legal_assets.store.rehearsal import Rehearsal

Model = str | Callable[[str], str]


@dataclass(frozen=True)
class Call:
    data: Sequence[Location] = ()
    models: Sequence[ModelSpec] = ()
    tasks: Sequence[str] = ()
    split: str | None = None
    options: RunOptions = field(default_factory=RunOptions)
    baselines: bool = True
    # The models that `options.judges` names.
    judges: Sequence[ModelSpec] = ()

    def __post_init__(self) -> None:
        if not self.models and not self.baselines:
            raise ConfigError("There is nothing to run: name a model with --model, or leave the baselines on.")

    @classmethod
    def of(cls, order: Order, home: Home) -> "Call":
        """The call that gave this order, with its models as the home remembers them."""
        named, judges = (
            [recall_model(name, home) for name in its] for its in (order.models, order.options.judges or ())
        )
        return cls(order.data or (), named, order.tasks, order.split, order.options, order.baselines, judges)

    @property
    def scope(self) -> Scope:
        return Scope([locations.normalized(each) for each in self.data], self.tasks, self.split)

    @property
    def order(self) -> Order:
        return Order(
            models=list(dict.fromkeys(spec.name for spec in self.models)),
            data=list(self.scope.data),
            tasks=list(self.tasks),
            split=self.split,
            options=self.options,
            baselines=self.baselines,
        )


def build_call(
    home: Home,
    data: Location | Iterable[Location] = (),
    models: Model | Iterable[Model] = (),
    tasks: Names = (),
    split: str | None = None,
    variant: str | None = None,
    baselines: bool = True,
    dtype: str | None = None,
    prompt: Location | None = None,
    judge: Model | Iterable[Model] | None = None,
    **options: Any,
) -> Call:
    if variant is not None and not (isinstance(variant, str) and re.fullmatch(r"[\w.-]+", variant)):
        raise ConfigError(f"A variant's name holds only letters, digits and the signs _ . -, unlike {variant!r}.")
    if not isinstance(prompt, str | PathLike | None):
        raise ConfigError(f"prompt takes a file, or a text with placeholders, not {prompt!r}.")
    options["prompt"] = None if prompt is None else prompt_template(prompt, Path())
    judge = options.get("judges") if judge is None else judge
    judges = [] if judge is None else resolve_judges(home, judge)
    options["judges"] = None if judge is None else [spec.name for spec in judges]
    given = {name: value for name, value in options.items() if value is not None}
    parsed = typed_options(given | ({"model_settings": {"dtype": dtype}} if dtype else {}))
    named: list[Model] = several(models)
    specs = resolve_models(named, home)
    if variant:
        if not specs:
            raise ConfigError("A variant is a way of running a model. Give the model with --model.")
        specs = [spec.as_variant(variant) for spec in specs]
    elif not parsed.shaping() and any(spec.variant for spec in specs):
        parsed = _as_stored(home, specs, parsed)
    return Call(texts("data", data), specs, texts("tasks", tasks), split, parsed, baselines, judges)


def resolve_judges(home: Home, judge: Model | Iterable[Model]) -> list[ModelSpec]:
    """`none` stands for no judge."""
    named: list[Model] = several(judge)
    return [] if named == ["none"] else list({spec.name: spec for spec in resolve_models(named, home)}.values())


def build_calls(
    home: Home, arguments: Mapping[str, Any], study: Location | None, max_cost: float | None
) -> tuple[list[Call], float | None]:
    """One call, or those of a study, with the cap that holds for them."""
    check_cap(max_cost)
    if not study:
        return [build_call(home, **arguments)], max_cost
    calls, cap = _study_calls(home, Path(study).expanduser(), arguments)
    return calls, cap if max_cost is None else max_cost


def _study_calls(home: Home, path: Path, arguments: Mapping[str, Any]) -> tuple[list[Call], float | None]:
    """A call for each variant, and the study's cap. `arguments` that are set take the place of the file's own."""
    study, calls = read_study(path), []
    if arguments.get("variant"):
        raise ConfigError("A study names its own variants, so leave --variant out.")
    given = {name: value for name, value in arguments.items() if value not in (None, (), [])}
    for its in study.calls():
        try:
            # A models.yaml, a model's folder or a Python file beside the study is found as its data is.
            with chdir(Path.cwd() if given.keys() & {"data", "models", "prompt"} else path.parent):
                calls.append(build_call(home, **its | given))
        except ConfigError as error:
            where = f"{path}, variant {its['variant']}" if "variant" in its else path
            raise ConfigError(f"{where}: {error}") from None
    return calls, study.max_cost


def _as_stored(home: Home, specs: Sequence[ModelSpec], options: RunOptions) -> RunOptions:
    """A variant that is named as MODEL+NAME, with no option given, runs as it did before."""
    stored = {each.key.model: each.options for each in Rehearsal(home).all("outputs")}
    first, *others = (
        options.shaped_like(stored.get(spec.name, options) if spec.variant else options) for spec in specs
    )
    if any(other != first for other in others):
        raise ConfigError("These variants were made with different options. Run each in a call of its own.")
    return first
