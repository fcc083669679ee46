"""The step that builds the container's image."""

import hashlib
import os
import re
import subprocess
from pathlib import Path

from snakedoop.engines.container import Image
from snakedoop.engines.process import run_logged
from snakedoop.files import write_json
from snakedoop.layout import POM, WORKFLOW
from snakedoop.terminal import say

DOCKERFILE = WORKFLOW / "envs/Dockerfile"
CONTEXT = WORKFLOW / "envs/hadoop"


def hadoop_versions() -> dict[str, str]:
    """The build arguments that keep the image at the versions in java/pom.xml."""
    found = re.findall(r"<(hadoop[.a-z]*\.version)>(.+)</", POM.read_text(encoding="utf-8"))
    return {name.upper().replace(".", "_"): version for name, version in found}


def run(runtime: str, base: str, publish_ui: bool, target: Path) -> None:
    # The tag follows from the inputs, so working directories share one image.
    digest = hashlib.sha256(repr((base, hadoop_versions())).encode())
    for file in [DOCKERFILE, *sorted(filter(Path.is_file, CONTEXT.rglob("*")))]:
        digest.update(file.name.encode() + file.read_bytes())
    image = Image(f"localhost/snakedoop-hadoop:{digest.hexdigest()[:16]}", base, publish_ui)
    ensure_built(runtime, image)
    write_json(target, image)


def ensure_built(runtime: str, image: Image) -> None:
    inspect = [runtime, "image", "inspect", image.tag]
    if subprocess.run(inspect, capture_output=True, check=False).returncode == 0:
        return
    say("      building the Hadoop image, which takes a few minutes the first time")
    arguments = hadoop_versions() | {"BASE_IMAGE": image.base}
    command = [runtime, "build", "--network", "host", "--tag", image.tag, "--file", str(DOCKERFILE)]
    command += [f"--build-arg={name}={value}" for name, value in arguments.items()]
    settings = Path.home() / ".m2/settings.xml"
    if settings.is_file():
        command += ["--secret", f"id=maven_settings,src={settings}"]
    environment = os.environ | {"DOCKER_BUILDKIT": "1"}
    run_logged([*command, str(CONTEXT)], env=environment).required("build the container's image")
