"""The build backend: scikit-build-core, unless WARPLINT_WHEEL has the path or URL of a wheel that is built already.

pre-commit always runs `pip install .` in a hook's repository, and would otherwise compile warplint.
"""

from __future__ import annotations

import os
import shutil
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

BUILD_REQUIREMENTS = ["scikit-build-core>=1.0", "z3-solver==5.5.0.0"]


def given_wheel() -> str:
    return os.environ.get("WARPLINT_WHEEL", "")


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    tools = [tool for tool in ("cmake", "ninja") if not shutil.which(tool)]
    return [] if given_wheel() else BUILD_REQUIREMENTS + tools


def get_requires_for_build_sdist(config_settings: Any = None) -> list[str]:
    return BUILD_REQUIREMENTS


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    if not (source := given_wheel()):
        from scikit_build_core import build

        return build.build_wheel(wheel_directory, config_settings, metadata_directory)
    url = source if "://" in source else Path(source).absolute().as_uri()
    name = Path(urllib.parse.unquote(urllib.parse.urlsplit(url).path)).name
    if not (name.startswith("warplint-") and name.endswith(".whl")):
        raise SystemExit(f"WARPLINT_WHEEL must name a file warplint-*.whl, not {source}")
    try:
        urllib.request.urlretrieve(url, Path(wheel_directory, name))
    except OSError as error:
        raise SystemExit(f"cannot read WARPLINT_WHEEL, a URL or an absolute path: {source}: {error}") from None
    return name


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    from scikit_build_core import build

    return build.build_sdist(sdist_directory, config_settings)
