"""What the checks of every kind share."""

from functools import cached_property
from typing import Any, ClassVar

import cloudpickle

from probekit.api import build
from probekit.components import Kind, Named


class Checks:
    kind: ClassVar[Kind]
    component: Any

    @classmethod
    def run(cls, component: Any) -> None:
        for name in dir(cls):
            if name.startswith("test_"):
                checks = cls()
                checks.component = component
                getattr(checks, name)()

    @cached_property
    def named(self) -> Named[Any]:
        return build(self.kind, self.component)

    @property
    def subject(self) -> Any:
        return self.named.component

    def test_can_be_sent_to_a_worker(self) -> None:
        try:
            cloudpickle.dumps(self.named)
        except Exception as error:
            raise AssertionError(
                f"It cannot be sent to a worker: {error}. Open files and models on first use."
            ) from error


def require(condition: object, fault: str) -> None:
    __tracebackhide__ = True
    if not condition:
        raise AssertionError(fault)
