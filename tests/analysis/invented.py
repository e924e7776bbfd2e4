"""An invented task, and models whose right and wrong answers a test chooses."""

import re

import yaml

import legal_assets as la


def write_task(path, items=40, *, edited=(), cluster=None):
    """The right answer is "yes" on even rows and "no" on odd ones."""
    rows = [
        f"q{n},Is invented clause {n} void{' now' * (n in edited)}?,{right_answer(n)}"
        + (f",c{n // cluster}" if cluster else "")
        for n in range(items)
    ]
    path.write_text("\n".join(["id,question,answer" + ",cluster" * bool(cluster), *rows]) + "\n")
    return path


def right_answer(number):
    return "no" if number % 2 else "yes"


def number_in(prompt):
    return int(re.findall(r"clause (\d+)", prompt)[-1])


def reply(call):
    """For the mock server. The model `right70` is right on 70 of each 100 clauses."""
    number, share = number_in(call.prompt), int(re.search(r"right(\d+)", call.body["model"])[1])
    return right_answer(number + (number * 35 % 100 + number // 20 % 5 >= share))


def serve(home, server, *names, **settings):
    """Define each name as a model on the mock server."""
    entries = {
        name: {"model": f"openai:{name}", "settings": {"base_url": server.url, "retries": 0, **settings}}
        for name in names
    }
    home.mkdir(parents=True, exist_ok=True)
    (home / "models.yaml").write_text(yaml.safe_dump({"models": entries}))


def run(home, data, *models, **options):
    return la.evaluate(data, models, home=home, baselines=False, **options)
