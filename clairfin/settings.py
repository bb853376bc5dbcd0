"""The only reader of the environment."""

import os
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from clairfin.errors import InputError

DEFAULT_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"


class Settings(BaseSettings):
    """Folders, endpoints and keys. A remote caller of the graph can set none of these."""

    model_config = SettingsConfigDict(
        env_prefix="CLAIRFIN_", env_ignore_empty=True, extra="forbid", frozen=True
    )

    library: Path = Field(default_factory=lambda: user_data_path("clairfin"))
    model: str | None = Field(None, description="The chat model. Without one, the local reasoner answers.")
    fast_model: str | None = Field(None, description="A cheaper model for choosing evidence and composing.")
    vision_model: str | None = Field(None, description="Reads pages and charts that are pictures.")
    fast_vision_model: str | None = Field(None, description="Makes the first readings of a scanned page.")
    embedding_model: str = Field(
        DEFAULT_EMBEDDING_MODEL,
        description="A Hugging Face repository or a folder with an ONNX model, or openai:NAME.",
    )
    models: Path | None = Field(None, description="A folder with copies of the two models that read prose.")
    timeout: float = Field(120, gt=0, description="Seconds that one model call may take.")
    concurrency: int = Field(24, ge=1, description="Model calls in flight at once.")
    request_size: int = Field(32_000, ge=2000, description="Characters of document text in one model call.")
    output_tokens: int | None = Field(None, ge=16, description="Tokens in one reply, thinking included.")
    cache: bool = Field(True, description="Keep model replies in the library, and reuse them.")
    vocabulary: Path | None = Field(None, description="A folder of extra synonyms and formulas.")
    risk_model: Path | None = Field(None, description="A risk model fitted on your own questions.")
    token: SecretStr | None = Field(None, description="When set, every server route needs it.")
    upload_megabytes: int = Field(200, ge=1, description="The largest file that the workbench accepts.")

    openai_api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    openai_base_url: str | None = Field(None, validation_alias="OPENAI_BASE_URL")
    openai_api_base: str | None = Field(None, validation_alias="OPENAI_API_BASE")
    openai_proxy: str | None = Field(None, validation_alias="OPENAI_PROXY", repr=False)
    openai_api_type: str = Field("", validation_alias="OPENAI_API_TYPE")
    langsmith_gateway: str = Field("", validation_alias="LANGSMITH_GATEWAY")
    qdrant_url: str | None = Field(None, validation_alias="QDRANT_URL")
    qdrant_api_key: SecretStr | None = Field(None, validation_alias="QDRANT_API_KEY")

    @field_validator("library", "models", "vocabulary", "risk_model")
    @classmethod
    def _with_home(cls, path: Path | None) -> Path | None:
        """No shell has expanded a ~ that comes from a .env file."""
        return path and Path(os.path.expanduser(path))  # noqa: PTH111


def load_settings(**overrides: Any) -> Settings:
    """The environment's settings, under any overrides that are not None."""
    fields = Settings.model_fields
    given = {
        str(fields[name].validation_alias or name): value
        for name, value in overrides.items()
        if value is not None
    }
    try:
        return Settings(**given)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        variable = name if name.isupper() else f"CLAIRFIN_{name.upper()}"
        raise InputError(f"{variable} is not valid: {first['msg']}. Correct it or unset it.") from error
