"""The base of every record that travels in graph state."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict

Json = dict[str, Any]


class Record(BaseModel):
    """Immutable. State holds its JSON form, since checkpointers may not restore custom classes."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    def to_json(self) -> Json:
        return self.model_dump(mode="json")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)
