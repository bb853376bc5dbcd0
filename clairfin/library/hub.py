"""The files of a model on the Hugging Face hub. Only a file that is not in its cache touches the network."""

from pathlib import Path


def cached(repository: str, name: str, revision: str | None) -> Path | None:
    """By the cache's documented layout, since the hub's own look-up first imports all that downloads."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, f"models--{repository.replace('/', '--')}")
    if revision is None:
        if not (main := folder / "refs" / "main").is_file():
            return None
        revision = main.read_text()
    return file if (file := folder / "snapshots" / revision / name).is_file() else None


def downloaded(repository: str, name: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(repository, name, revision=revision))
