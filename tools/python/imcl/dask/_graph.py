"""Tasks on the chunks of arrays. As `delayed` calls they would take quadratic time to submit."""

import uuid
from collections.abc import Callable
from typing import Any

from dask.delayed import Delayed
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import List, Task, TaskRef


class Graph:
    def __init__(self, *arrays: Any) -> None:
        self._arrays = arrays
        self._token = uuid.uuid4().hex
        self._tasks: dict[Any, Task] = {}

    @staticmethod
    def chunk(array: Any, index: tuple[int, ...]) -> TaskRef:
        return TaskRef((array.name, *index))

    def add(self, function: Callable[..., Any], *arguments: Any) -> TaskRef:
        """An argument may be a task or a chunk, or a list of those."""
        key = (f"{function.__name__.strip('_')}-{self._token}", len(self._tasks))
        given = [List(*each) if isinstance(each, list) else each for each in arguments]
        self._tasks[key] = Task(key, function, *given)
        return TaskRef(key)

    def result(self, last: TaskRef) -> Delayed:
        graph = HighLevelGraph.from_collections(self._token, self._tasks, self._arrays)
        return Delayed(last.key, graph, layer=self._token)
