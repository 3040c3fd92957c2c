"""`seams explain`, with the folders and the settings that the hooks would go by."""

import os

from seams_facts.repository import find_repository
from seams_facts.settings import Settings, load_settings
from seams_gate import Context
from seams_gate.commands import explain
from seams_ledger.files import state_folder
from seams_plugin.hosts import adapter
from seams_plugin.session.hook import gate_context


def _gate_here() -> tuple[Context, Settings]:
    here = os.getcwd()
    context = gate_context(adapter(), here, here, find_repository(here), state_folder())
    return context, load_settings(context.project)


explain.context_settings["obj"] = _gate_here
