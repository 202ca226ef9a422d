import os
import subprocess
import sys

import pytest

IN_A_NOTEBOOK = """
import sys, types
import lexloom as lx
from lexloom.models.sources import Repository

sys.modules.update(IPython=types.SimpleNamespace(get_ipython=object), ipywidgets=None)
sys.modules["ipykernel.zmqshell"] = types.ModuleType("zmqshell")
try:
    Repository("owner/name").download(["config.json"])
except lx.LexloomError as error:
    print(error)
"""


def test_a_notebook_without_widgets_gets_no_warning_of_them(tmp_path):
    pytest.importorskip("huggingface_hub")
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [sys.executable, "-c", IN_A_NOTEBOOK]
    ended = subprocess.run(command, env=offline, capture_output=True, text=True, check=True)
    assert ended.stdout.startswith("Cannot get owner/name")
    assert "IProgress" not in ended.stderr
