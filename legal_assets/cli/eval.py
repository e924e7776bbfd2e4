"""`legal-assets eval`: LAiW's own command line."""

import json
import math
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from legal_assets.cli._options import DataOption, HomeOption, JsonOption
from legal_assets.cli._printing import print_json, print_problems, print_table, say
from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home

if TYPE_CHECKING:
    from legal_assets.pipeline.laiw_eval import TaskResult
    from legal_assets.scoring.counts import Protocol

_RECORDED = ("model", "model_args", "model_prompt", "num_fewshot", "batch_size", "device", "no_cache", "limit")


class ModelPrompt(StrEnum):
    NONE = "no_prompt"
    FINMA = "finma_prompt"


def _flag(name: str, meaning: str, **more: Any) -> Any:
    """LAiW spells its flags with underscores; the other commands' hyphens work too."""
    return typer.Option(*dict.fromkeys([f"--{name}", f"--{name.replace('_', '-')}"]), help=meaning, **more)


def evaluate(
    context: typer.Context,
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
    if limit is not None and not 0 < limit < math.inf:
        raise ConfigError(f"--limit must be a number above 0, not {limit:g}.")
    if data_sampling is not None:
        say("warning: --data_sampling is ignored, as in LAiW. Use --limit.")
    if max_batch_size and (batch_size or "auto").startswith("auto"):
        batch_size = str(max_batch_size)
    _check_destinations(output_base_path if write_out else None, output_path)

    from legal_assets.core.options import RunOptions
    from legal_assets.pipeline import laiw_eval
    from legal_assets.pipeline.laiw_models import eval_model
    from legal_assets.pipeline.main_job import Plan
    from legal_assets.tasks.laiw.catalog import TEST_SPLIT
    from legal_assets.tasks.laiw.prompts import PromptSettings
    from legal_assets.tasks.laiw.write_outs import write_write_out

    chosen = eval_model(model, model_args, batch_size, device)
    prompting = PromptSettings(
        descriptions=laiw_eval.read_descriptions(description_dict_path) if description_dict_path else {},
        model_prompt=model_prompt.value,
        examples_from_test=not num_fewshot,
    )
    options = RunOptions(
        fewshot=num_fewshot,
        max_tokens=chosen.max_tokens,
        use_cache=not no_cache,
        task_settings=prompting.model_dump(exclude_defaults=True),
    )
    plan = Plan(
        data=data or [],
        models=[chosen.spec],
        tasks=laiw_eval.task_patterns(tasks),
        split=TEST_SPLIT,
        options=options,
        baselines=False,
    )
    with redirect_stdout(sys.stderr):
        results, outcome = laiw_eval.evaluate(Home.locate(home), plan, limit, check_integrity=check_integrity)
    for result in results if write_out else ():
        say(f"Wrote {write_write_out(output_base_path.expanduser(), result.task, result.rows)}")
    summary = _summary(results, {name: context.params[name] for name in _RECORDED})
    if output_path:
        with replacing(output_path.expanduser()) as scratch:
            scratch.write_text(json.dumps(summary, indent=2, ensure_ascii=False), encoding="utf-8")
    if as_json:
        print_json(summary)
    else:
        _print_results(chosen.spec.name, results)
    print_problems(outcome.problems)
    raise typer.Exit(outcome.exit_status)


def _check_destinations(folder: Path | None, file: Path | None) -> None:
    """Before the run, which may take hours."""
    if file and file.expanduser().is_dir():
        raise ConfigError(f"--output_path {file} is a folder. Name a file.")
    for wanted in filter(None, (folder, file and file.parent)):
        absolute = wanted.expanduser().absolute()
        nearest = next(each for each in (absolute, *absolute.parents) if each.exists())
        if not nearest.is_dir():
            raise ConfigError(f"Nothing can be written to {wanted}, because {nearest} is a file.")


def _summary(results: Sequence["TaskResult"], config: Mapping[str, Any]) -> dict[str, Any]:
    def values(protocol: "Protocol") -> dict[str, dict[str, float]]:
        return {each.task: {name: found.value for name, found in each.metrics[protocol].items()} for each in results}

    versions = {each.task: each.dataset_version for each in results}
    return {"results": values("official"), "corrected": values("corrected"), "versions": versions, "config": config}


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
