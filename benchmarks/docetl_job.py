"""Classify the rows of `rows.json` with DocETL in its quickest mode, and write `answers.json`.

    python docetl_job.py URL INSTRUCTION CHOICES

It runs in DocETL's own environment, and `jobs.py` starts it.
"""

import importlib
import json
import sys
from pathlib import Path
from typing import Any


def main(url: str, instruction: str, choices: str) -> None:
    docetl: Any = importlib.import_module("docetl")
    docetl.default_model, docetl.bypass_cache = "openai/local", True
    mapped = docetl.read_json("rows.json").map(
        prompt=instruction + "\nMessage: {{ input.text }}",
        output={"schema": {"category": f"enum[{choices}]"}, "mode": "structured_output"},
        litellm_completion_kwargs={"api_base": f"{url}/v1", "temperature": 0, "max_tokens": 100},
    )
    rows = mapped.collect()
    rows = rows if isinstance(rows, list) else rows.to_dict("records")
    Path("answers.json").write_text(json.dumps({row["id"]: row["category"] for row in rows}), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
