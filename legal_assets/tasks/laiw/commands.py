"""`legal-assets eval`: LAiW's own command line."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import legal_assets as la
from legal_assets.cli._options import DataOption, HomeOption, JsonOption
from legal_assets.cli._printing import finish, print_json, print_table, say
from legal_assets.core.errors import ConfigError

if TYPE_CHECKING:
    from legal_assets.tasks.laiw.api import TaskResult


class ModelPrompt(StrEnum):
    NONE = "no_prompt"
    FINMA = "finma_prompt"


def _flag(name: str, meaning: str, **more: Any) -> Any:
    """LAiW spells its flags with underscores; the other commands' hyphens work too."""
    return typer.Option(*dict.fromkeys([f"--{name}", f"--{name.replace('_', '-')}"]), help=meaning, **more)


def evaluate(
    model: Annotated[str, _flag("model", "A model type such as hf-causal-experimental, or an API model: gpt-...")],
    model_args: Annotated[str, _flag("model_args", "key=value pairs with commas, such as pretrained=ID.")] = "",
    tasks: Annotated[str | None, _flag("tasks", "Names or wildcards with commas. Default: all.")] = None,
    model_prompt: Annotated[ModelPrompt, _flag("model_prompt", "What to wrap each prompt in.")] = ModelPrompt.NONE,
    num_fewshot: Annotated[int, _flag("num_fewshot", "Examples from the train split.", min=0)] = 0,
    limit: Annotated[float | None, _flag("limit", "Rows of each task; below 1, a share of the first task.")] = None,
    batch_size: Annotated[str | None, _flag("batch_size", "A number, or auto.")] = None,
    max_batch_size: Annotated[int | None, _flag("max_batch_size", "The most that auto may choose.", min=1)] = None,
    device: Annotated[str | None, _flag("device", "Such as cpu or cuda:0.")] = None,
    no_cache: Annotated[bool, _flag("no_cache", "Ask again even where a response is stored.")] = False,
    write_out: Annotated[bool, _flag("write_out", "Write TASK_write_out_info.json for each task.")] = False,
    output_base_path: Annotated[Path, _flag("output_base_path", "The folder of the write-out files.")] = Path(),
    output_path: Annotated[Path | None, _flag("output_path", "A JSON file for results and settings.")] = None,
    description_dict_path: Annotated[Path | None, _flag("description_dict_path", "JSON: a text for each task.")] = None,
    check_integrity: Annotated[bool, _flag("check_integrity", "Stop if the data gives any warning.")] = False,
    decontamination_ngrams_path: Annotated[str | None, _flag("decontamination_ngrams_path", "Not supported.")] = None,
    provide_description: Annotated[bool, _flag("provide_description", "An error, as in LAiW.")] = False,
    data_sampling: Annotated[float | None, _flag("data_sampling", "Ignored, as in LAiW.")] = None,
    data: DataOption = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Run LAiW with the flags of its own eval.py. Results are stored under the model name eval:<pretrained>.

    Example: legal-assets eval --model hf-causal-experimental --model_args pretrained=ID --tasks legal_ar --write_out
    """
    if provide_description:
        raise ConfigError("--provide_description is not supported, as in LAiW. Use --description_dict_path.")
    if decontamination_ngrams_path:
        raise ConfigError("--decontamination_ngrams_path is not supported: no rows are checked against training data.")
    if data_sampling is not None:
        say("warning: --data_sampling is ignored, as in LAiW. Use --limit.")
    with redirect_stdout(sys.stderr):
        found = la.eval_laiw(
            model,
            model_args,
            tasks=tasks,
            model_prompt=model_prompt.value,
            num_fewshot=num_fewshot,
            limit=limit,
            batch_size=batch_size,
            max_batch_size=max_batch_size,
            device=device,
            no_cache=no_cache,
            write_out=write_out,
            output_base_path=output_base_path,
            output_path=output_path,
            description_dict_path=description_dict_path,
            check_integrity=check_integrity,
            data=data or (),
            home=home,
        )
    for path in found.write_outs:
        say(f"Wrote {path}")
    if as_json:
        print_json(found.summary)
    else:
        _print_results(found.model, found.tasks)
    finish(found.problems)


def _print_results(model: str, results: Sequence["TaskResult"]) -> None:
    lines = []
    for result in results:
        scores = (by_name["score"] for by_name in result.metrics.values())
        cells = (
            f"{each.value:.2f}" + ("" if each.low is None else f" ({each.low:.1f}-{each.high:.1f})") for each in scores
        )
        lines.append([result.task, len(result.rows), *cells])
    print_table(["task", "rows", "official (95%)", "corrected (95%)"], lines, model)


def register(app: typer.Typer) -> None:
    app.command("eval")(evaluate)
