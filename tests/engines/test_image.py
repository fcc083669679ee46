"""What a Docker with no buildx is asked to build. It stands in as a script that takes notes."""

from snakedoop.build.image import ensure_built, image_on

DOCKER = """#!/bin/sh
echo "$DOCKER_BUILDKIT $*" >> {0}/calls
[ "$1" = build ] || exit 1
for context; do :; done
cp -r "$context" {0}/context
"""


def test_it_needs_no_buildkit_and_leaves_the_settings_in_no_image(tmp_path, monkeypatch):
    (docker := tmp_path / "docker").write_text(DOCKER.format(tmp_path))
    docker.chmod(0o755)
    (tmp_path / ".m2").mkdir()
    (tmp_path / ".m2/settings.xml").write_text("a password")
    monkeypatch.setenv("HOME", str(tmp_path))
    ensure_built(str(docker), image_on("base"))

    *_, build, prune = (tmp_path / "calls").read_text().splitlines()
    recipe = (tmp_path / "context/Dockerfile").read_text()
    assert (build.startswith("0 build"), "--secret" in build, "--mount" in recipe) == (
        True,
        False,
        False,
    )
    assert (tmp_path / "context/m2/settings.xml").read_text() == "a password"
    (stage,) = (stage for stage in recipe.split("\nFROM ") if "COPY m2" in stage)
    assert stage.startswith("jdk AS build")
    assert f"LABEL {prune.partition('image prune --force --filter label=')[2]}\nCOPY m2" in stage
