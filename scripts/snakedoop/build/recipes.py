"""JAR recipes: for folders of Java sources, and for snakedoop's own launcher."""

import re
from collections.abc import Sequence
from pathlib import Path

from snakedoop.files import visible_files
from snakedoop.layout import JAVA_SOURCES
from snakedoop.model.jar import PORTABLE_RELEASE, JarRecipe


def recipe_from_folders(
    folders: Sequence[Path],
    resources: Sequence[Path] = (),
    libjars: Sequence[Path] = (),
    release: int | None = None,
) -> JarRecipe:
    """Return the recipe for source folders or single files. Non-Java files are copied as is."""
    java, files = [], {file.name: file for file in resources}
    for folder in folders:
        for file in filter(Path.is_file, visible_files(folder)) if folder.is_dir() else [folder]:
            if file.suffix == ".java":
                java.append(file)
            else:
                below = file.relative_to(folder).as_posix() if file != folder else file.name
                files[re.sub(r"^(src/)?main/resources/", "", below)] = file
    return JarRecipe(java, files, libjars=libjars, release=release)


def launcher_recipe() -> JarRecipe:
    logging = JAVA_SOURCES.parent / "resources/log4j.properties"
    folders = [JAVA_SOURCES / "snakedoop/launch", JAVA_SOURCES / "snakedoop/trials"]
    return recipe_from_folders(folders, [logging], release=PORTABLE_RELEASE)
