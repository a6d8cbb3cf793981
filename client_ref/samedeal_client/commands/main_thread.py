"""A strategy thinks on the main thread, while the client runs on another.

So the client reconnects during a long think, Ctrl-C interrupts the think, and a strategy can use
signals, or a database that it opened on import.
"""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class MainThread:
    def __init__(self) -> None:
        # None marks the end.
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()

    def serve(self, program: Coroutine[Any, Any, None]) -> None:
        """Run the program beside this thread, and make its calls here until it ends."""
        loop = asyncio.new_event_loop()
        task = loop.create_task(program)
        task.add_done_callback(lambda _: self._calls.put(None))

        async def finish() -> None:
            await task

        def run() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(finish())

        with ThreadPoolExecutor(1) as beside:
            ended = beside.submit(run)
            try:
                while call := self._calls.get():
                    _make(*call)
            except BaseException:
                if not task.done():
                    loop.call_soon_threadsafe(task.cancel)
                raise
        ended.result()

    async def call(self, function: Callable[[], T]) -> T:
        answer: Future[T] = Future()
        self._calls.put((function, answer))
        return await asyncio.wrap_future(answer)


def _make(function: Callable[[], T], answer: Future[T]) -> None:
    if answer.set_running_or_notify_cancel():
        try:
            answer.set_result(function())
        except Exception as error:
            answer.set_exception(error)
