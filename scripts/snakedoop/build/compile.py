"""Building a JAR. The same sources give the same bytes, which avoids needless reruns."""

import os
import re
import shutil
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from snakedoop.build import maven
from snakedoop.build.host import JavaHost
from snakedoop.build.java_sources import JavaFile, needed, read_java
from snakedoop.build.machine_cache import cached_file, writing_cache_file
from snakedoop.build.recipes import launcher_recipe
from snakedoop.errors import SUPPLY_A_LIBRARY, MachineError, Message, UserError
from snakedoop.files import replacing, visible_files
from snakedoop.freshness import digests
from snakedoop.model.jar import ANSWER, JarRecipe
from snakedoop.processes.running import ProcessResult
from snakedoop.processes.workspace import LAUNCHER_NAME, SHORT_LIVED_JVM, Workspace

_HADOOP_LIBRARY_PACKAGES = re.compile(
    rb"org[./]apache[./](commons[./](?!logging)|avro|http|hadoop[./]thirdparty)"
    rb"|com[./](google|fasterxml)|org[./]codehaus"
)
_CONFIG_FILES = re.compile(r"\.(xml|properties)$|META-INF/services/")  # files that may name classes
# javac's messages for an error in the sources, or for sources that overwhelm it.
_SOURCE_ERROR = re.compile(r"(?m)(^|: )error: |out of resources|occurred in the compiler")
_LOAD_TIMEOUT_SECONDS = 120


class _CompileError(UserError):
    pass


def make_launcher(engine: JavaHost, classpath: list[str], target: Path) -> None:
    """Build the launcher's JAR, or copy it from the cache that all working directories share."""
    recipe = launcher_recipe()
    sources = [digests.sha256(file) for file in recipe.sources]
    cached = cached_file("jar", classpath, recipe.release, sources)
    if cached and cached.exists():
        with replacing(target) as draft:
            shutil.copyfile(cached, draft)
        return
    make_jar(engine, recipe, classpath, target)
    if cached:
        with writing_cache_file(cached) as draft:
            shutil.copyfile(target, draft)


def make_jar(
    engine: JavaHost,
    recipe: JarRecipe,
    classpath: list[str],
    target: Path,
    launcher: Path | None = None,
) -> None:
    """Build a JAR, with its libraries in lib/, which Hadoop puts on every classpath.

    If `launcher` is given, `javac` can run in a shared JVM.
    """
    if not recipe.java and not recipe.ready_jar:
        raise UserError("There is no .java file in `java.sources`.")
    sources = [read_java(file) for file in recipe.java]
    libraries = maven.libraries(recipe.maven) if recipe.maven else []
    if not engine.has_hadoop_classpath and any(
        map(_HADOOP_LIBRARY_PACKAGES.search, _code(recipe, sources))
    ):
        libraries += maven.hadoop_classpath_libraries()
    # They are searched in the order of their names, after any that the JAR has already.
    inner = {f"lib/~{number:03}-{jar.name}": jar for number, jar in enumerate(libraries)}
    entries = {name: file.read_bytes() for name, file in (recipe.files | inner).items()}
    entries |= {name: text.encode() for name, text in recipe.texts.items()}
    entries |= recipe.generator.entries(partial(_ask_python, engine)) if recipe.generator else {}
    if sources:
        jars, release = [*recipe.libjars, *libraries], recipe.release or engine.release
        entries |= _classes(
            recipe, sources, partial(_compile, engine, launcher, classpath, jars, release)
        )
    with replacing(target) as draft:
        if recipe.ready_jar:
            shutil.copyfile(recipe.ready_jar, draft)
        with zipfile.ZipFile(draft, "a") as jar:
            for name, content in sorted(entries.items()):
                packing = zipfile.ZIP_STORED if name in inner else zipfile.ZIP_DEFLATED
                jar.writestr(zipfile.ZipInfo(name), content, packing)


def _ask_python(
    engine: JavaHost, files: Mapping[str, Path | bytes], argv: list[str]
) -> bytes | str:
    _, folder, answer = ANSWER.split("/")
    with engine.trial_workspace() as space:
        for name, file in files.items():
            space.add(name, file)
        (space.folder / folder).mkdir()
        space.send()
        command = ["sh", "-c", 'cd job && exec "$@"', "sh", *space.python, "-B", "-X", "utf8"]
        done = space.run([*command, *argv], timeout=_LOAD_TIMEOUT_SECONDS)
        if (written := space.receive(folder) / answer).exists():
            return written.read_bytes()
        lines = (
            done.output.replace(f"{space.visible_path}/job/", "").splitlines()
            if done.status
            else []
        )
    return "It takes over two minutes to load." if done.timed_out else "\n".join(lines[-5:])


def _code(recipe: JarRecipe, sources: Sequence[JavaFile]) -> Iterator[bytes]:
    yield from (file.code.encode() for file in sources)
    for path in filter(zipfile.is_zipfile, filter(None, [recipe.ready_jar, *recipe.libjars])):
        with zipfile.ZipFile(path) as jar:
            yield from (jar.read(name) for name in jar.namelist() if name.endswith(".class"))


def _classes(
    recipe: JarRecipe,
    sources: list[JavaFile],
    compiled: Callable[[list[JavaFile]], dict[str, bytes]],
) -> dict[str, bytes]:
    """Compile all sources, as any may be loaded by name. If that fails, try only those needed."""
    try:
        return compiled(sources)
    except _CompileError:
        settings = (file for name, file in recipe.files.items() if _CONFIG_FILES.search(name))
        mentions = [*recipe.mentions, *(f.read_text("utf-8", errors="replace") for f in settings)]
        fewer = needed(sources, recipe.main, mentions)
        if len(fewer) in (0, len(sources)):
            raise
    return compiled(fewer)


def _compile(
    engine: JavaHost,
    launcher: Path | None,
    classpath: list[str],
    jars: list[Path],
    release: int | None,
    sources: list[JavaFile],
) -> dict[str, bytes]:
    with engine.shared_workspace("javac") if launcher else engine.workspace() as space:
        if launcher:
            space.add(LAUNCHER_NAME, launcher)
        return _compile_in(space, sources, classpath, jars, release)


def _compile_in(
    space: Workspace,
    sources: list[JavaFile],
    classpath: list[str],
    jars: list[Path],
    release: int | None,
) -> dict[str, bytes]:
    names = [f"src{number}/{file.required_name}" for number, file in enumerate(sources)]
    for name, file in zip(names, sources, strict=True):
        (space.folder / name).parent.mkdir()
        (space.folder / name).write_text(file.text, encoding="utf-8")
    libjars = {f"lib/{number}.jar": file for number, file in enumerate(jars)}
    for name, jar in libjars.items():
        space.add(name, jar)
    (space.folder / "classes").mkdir()
    space.send()

    options = ["-encoding", "UTF-8", "-proc:none", "-nowarn"]
    options += ["-d", "classes", "-cp", os.pathsep.join([*classpath, *libjars])]
    if release and space.jdk.version != 8:  # JDK 8 lacks the option
        options += ["--release", str(release)]
    with space.class_archive_options("javac") as archive:
        compiled = space.javac(
            ["-Duser.language=en", *SHORT_LIVED_JVM, *archive], [*options, *names]
        )
        if compiled.status != 0 and not _SOURCE_ERROR.search(compiled.output):
            raise MachineError(_crash_message(compiled))
        if compiled.status != 0:
            raise _compile_error(compiled.output, sources)
    classes = space.receive("classes")
    return {f.relative_to(classes).as_posix(): f.read_bytes() for f in visible_files(classes)}


def _javac_lines(output: str) -> list[str]:
    """Return javac's output without the JVM's notice of JAVA_TOOL_OPTIONS."""
    return [line for line in output.splitlines() if not line.startswith("Picked up ")]


def _crash_message(compiled: ProcessResult) -> str:
    lines = _javac_lines(compiled.output)
    cause = "\n".join(filter(str.strip, lines[:8])) or "It was killed, as when memory runs out."
    return f"javac ended early, and found no error in the Java. {cause}"


def _compile_error(output: str, sources: list[JavaFile]) -> _CompileError:
    lines = _javac_lines(output)[:20]
    text = re.sub(
        r"(?m)^src(\d+)/[^:]+", lambda at: str(sources[int(at[1])].path), "\n".join(lines)
    )
    message = Message(f"The Java does not compile: {text}", text)
    if re.search(r"package \S+\.\S+ does not exist", text):
        return _CompileError(*map("\n".join, zip(message, SUPPLY_A_LIBRARY, strict=True)))
    return _CompileError(*message)
