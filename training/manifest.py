"""The folder of models whose judge is being fitted."""

import json
import os
import shutil
from pathlib import Path

from sockcheck.vision.models.folder import FORMAT, MANIFEST, SHIPPED, models


def use_folder(folder: Path) -> None:
    """Make it the one in use. It gets each shipped file that it lacks, and a manifest of today's format."""
    folder.mkdir(parents=True, exist_ok=True)
    manifest = folder / MANIFEST
    if manifest.exists() and json.loads(manifest.read_bytes())["format"] != FORMAT:
        manifest.replace(manifest.with_suffix(".old"))
    for file in (*SHIPPED.glob("*.onnx"), SHIPPED / MANIFEST):
        if not (folder / file.name).exists():
            shutil.copy(file, folder)
    os.environ["SOCKCHECK_MODELS"] = str(folder)


def save_judge(folder: Path) -> None:
    """Write the judge and the bars that are in use into the folder's manifest."""
    manifest = json.loads((folder / MANIFEST).read_bytes())
    manifest["judge"] = {question: vars(fitted) for question, fitted in models().judge.items()}
    manifest["bars"] = {material: bars._asdict() for material, bars in models().bars.items()}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
