"""A model's tokenizer. `tokenizers` changed its interface at 1.0, and `transformers` needs an earlier one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

Encode = Callable[..., Any]
"""Takes a text, or a text and its pair, and `add_special_tokens`. Gives an `Encoding`, unpadded."""


def load_tokenizer(file: Path, *, longest: int | None = None, marks_as_text: bool = False) -> Encode:
    """With `marks_as_text`, a "[SEP]" in a text is spelled out, and is not the model's own mark."""
    import tokenizers

    tokenizer: Any = tokenizers.Tokenizer.from_file(str(file))
    if tokenizers.__version__.startswith("0."):
        tokenizer.no_padding()
        tokenizer.enable_truncation(longest) if longest else tokenizer.no_truncation()
        tokenizer.encode_special_tokens = marks_as_text
        encode: Encode = tokenizer.encode
        return encode
    tokenizer.padding = None
    tokenizer.truncation = tokenizers.Truncation(max_length=longest) if longest else None
    compiled = partial(tokenizer.compile().encode, encode_special_tokens=marks_as_text)
    return lambda text, pair=None, **options: compiled(text if pair is None else (text, pair), **options)
