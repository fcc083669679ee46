"""The base class of the engines, which are in `snakedoop.engines`."""

from typing import ClassVar

from msgspec import Struct


class Engine(Struct, frozen=True):
    name: ClassVar[str]
    runs_jars: ClassVar[bool] = True
    has_hdfs: ClassVar[bool] = False
    runs_tasks_here: ClassVar[bool] = True  # on this machine's cores, in a container or not


class NoEngine(Engine, frozen=True):
    """The engine of steps that run no program, which do not rerun when the engine changes."""

    name: ClassVar[str] = "none"
    runs_jars: ClassVar[bool] = False
