"""Finding the main class of a Java program."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from snakedoop.build.java_sources import read_java
from snakedoop.errors import UserError, listed
from snakedoop.model.jar import JarRecipe

_MANIFEST = "META-INF/MANIFEST.MF"
# The name and the signature of a main method, as they appear in a class file.
_MAIN_SIGNATURE = (b"\0\4main", b"([Ljava/lang/String;)V")


def main_class(recipe: JarRecipe, given: str | None) -> str:
    """Return the full name of the class to run. `given` may omit the package."""
    if given and "." in given:
        return given
    if given:
        matching = [name for name in _manifest_and_mains(recipe)[1] if is_called(name, given)]
        return matching[0] if len(matching) == 1 else given
    if len(drivers := drivers_of(recipe)) != 1:
        found = f"Several have a main: {listed(drivers, 12)}" if drivers else "None has a main"
        raise UserError(f"say which class to run, as in `java: {{main: NAME}}`. {found}.")
    return drivers[0]


def is_called(full_name: str, given: str | None) -> bool:
    return given in (full_name, full_name.rpartition(".")[2])


def drivers_of(recipe: JarRecipe) -> list[str]:
    """Return the manifest's Main-Class, or the classes with a main, preferring Hadoop users."""
    manifest, mains = _manifest_and_mains(recipe)
    if named := re.search(r"(?m)^Main-Class: *(\S+)", re.sub(r"\r?\n ", "", manifest)):
        return [named[1]]
    return [name for name, uses_hadoop in mains.items() if uses_hadoop] or list(mains)


def _manifest_and_mains(recipe: JarRecipe) -> tuple[str, dict[str, bool]]:
    """Return the manifest's text, and for each class with a main whether it uses Hadoop."""
    return _scan_jar(recipe.ready_jar) if recipe.ready_jar else _scan_sources(recipe)


def _scan_sources(recipe: JarRecipe) -> tuple[str, dict[str, bool]]:
    manifests: Sequence[Path] = [f for name, f in recipe.files.items() if name.endswith(_MANIFEST)]
    files = map(read_java, recipe.java)
    return (
        "".join(file.read_text("utf-8", errors="replace") for file in manifests[:1]),
        {name: "org.apache.hadoop" in file.code for file in files for name in file.mains},
    )


def _scan_jar(path: Path) -> tuple[str, dict[str, bool]]:
    try:
        with zipfile.ZipFile(path) as jar:
            names = jar.namelist()
            manifest = jar.read(_MANIFEST).decode(errors="replace") if _MANIFEST in names else ""
            own = (
                n for n in names if n.endswith(".class") and not n.startswith("org/apache/hadoop")
            )
            return manifest, {
                re.sub(r"^classes/|\.class$", "", name).replace("/", "."): b"org/apache/hadoop"
                in code
                for name in own
                for code in [jar.read(name)]
                if all(marker in code for marker in _MAIN_SIGNATURE)
            }
    except (zipfile.BadZipFile, OSError) as error:
        raise UserError(f"{path} cannot be read as a JAR: {error}.") from None
