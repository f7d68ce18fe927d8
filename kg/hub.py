"""Files of Hugging Face models. Light to import."""

from pathlib import Path

from kg.errors import InputError

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def pinned(encoder: str | Path) -> tuple[str, str]:
    """A hub name and its revision, from `name@revision`. A folder's name is taken whole."""
    name, _, revision = str(encoder).partition("@")
    return (str(encoder), "main") if Path(encoder).is_dir() else (name, revision or "main")


def hub_file(encoder: str, file: str) -> str:
    """Where the file lies. The hub is asked only for one that has not been downloaded yet."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    name, revision = pinned(encoder)
    try:
        cached = try_to_load_from_cache(name, file, revision=revision)
        return cached if isinstance(cached, str) else hf_hub_download(name, file, revision=revision)
    except (OSError, ValueError) as error:
        raise InputError(
            f"The encoder {encoder!r} is not on this machine, and huggingface.co did not give it. "
            f"Check its name and your connection. ({str(error).splitlines()[0]})"
        ) from None
