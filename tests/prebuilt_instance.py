"""A new home gets a copy of Dagster's empty databases, since creating them takes a third of a small run.

Commands in a new interpreter, and those of `Forked`, create their own.
"""

import os
import shutil

from legal_assets.core.home import Home
from legal_assets.defs import instance

VARIABLE = "PREBUILT_DAGSTER_INSTANCE"
_provide_settings = instance._provide_settings


def prebuild(folder):
    instance.open_instance(home := Home(folder)).dispose()
    os.environ[VARIABLE] = str(home.dagster)


def _copy_if_new(settings):
    if VARIABLE in os.environ and not any(settings.parent.glob("*")):
        shutil.copytree(os.environ[VARIABLE], settings.parent, dirs_exist_ok=True)
    _provide_settings(settings)


instance._provide_settings = _copy_if_new
