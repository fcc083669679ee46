"""The container's image."""

import hashlib
import os
import re
import shutil
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from snakedoop import logs
from snakedoop.layout import POM, WORKFLOW
from snakedoop.processes.running import run_logged
from snakedoop.scratch import scratch_folder

DOCKERFILE = WORKFLOW / "envs/Dockerfile"
CONTEXT = WORKFLOW / "envs/hadoop"


class Image(Struct, frozen=True):
    tag: str
    base: str
    versions: dict[str, str]


def hadoop_versions() -> dict[str, str]:
    """Return the build arguments that pin the image to the versions in java/pom.xml."""
    found = re.findall(r"<(hadoop[.a-z]*\.version)>(.+)</", POM.read_text(encoding="utf-8"))
    return {name.upper().replace(".", "_"): version for name, version in found}


def image_on(base: str, versions: dict[str, str] | None = None) -> Image:
    versions = versions or hadoop_versions()
    # The tag follows from the inputs, so working directories share one image.
    digest = hashlib.sha256(repr((base, versions)).encode())
    for file in [DOCKERFILE, *sorted(filter(Path.is_file, CONTEXT.rglob("*")))]:
        digest.update(file.name.encode() + file.read_bytes())
    return Image(f"localhost/snakedoop-hadoop:{digest.hexdigest()[:16]}", base, versions)


def ensure_built(runtime: str, image: Image) -> None:
    if _succeeds(runtime, "image", "inspect", image.tag):
        return
    logs.notices.info("building the Hadoop image, which takes a few minutes the first time")
    arguments = image.versions | {"BASE_IMAGE": image.base}
    command = [runtime, "build", "--network", "host", "--tag", image.tag]
    command += [f"--build-arg={name}={value}" for name, value in arguments.items()]
    settings = Path.home() / ".m2/settings.xml"
    has_secrets = runtime == "podman" or _succeeds(runtime, "buildx", "version")
    environment = os.environ | {"DOCKER_BUILDKIT": str(int(has_secrets))}
    with (_with_secret if has_secrets else _with_copy)(runtime, settings) as context:
        run_logged([*command, *context], env=environment).required("build the container's image")


def _succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


@contextmanager
def _with_secret(runtime: str, settings: Path) -> Iterator[list[str]]:
    secret = ["--secret", f"id=maven_settings,src={settings}"] if settings.is_file() else []
    yield ["--file", str(DOCKERFILE), *secret, str(CONTEXT)]


@contextmanager
def _with_copy(runtime: str, settings: Path) -> Iterator[list[str]]:
    """Copy in Maven's settings, for Docker without buildx. The stage with them is pruned."""
    mark = f"snakedoop.build={uuid.uuid4().hex}"
    with scratch_folder() as folder:
        shutil.copytree(CONTEXT, context := folder / "context")
        (context / "m2").mkdir()
        if settings.is_file():
            shutil.copyfile(settings, context / "m2/settings.xml")
        recipe = DOCKERFILE.read_text(encoding="utf-8")
        copying = f"LABEL {mark}\nCOPY m2 /root/.m2\nRUN"
        (context / "Dockerfile").write_text(re.sub(r"RUN --mount=\S+", copying, recipe), "utf-8")
        try:
            yield ["--force-rm", str(context)]
        finally:
            _succeeds(runtime, "image", "prune", "--force", "--filter", f"label={mark}")
