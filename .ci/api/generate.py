"""Remakes the Fortran modules and the API reference from the public headers."""

import sys
from pathlib import Path

import fortran
import reference
from headers import ApiError, read_headers

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "include/stencil"
REFERENCE = ROOT / "docs/reference"


def generated_files() -> dict[Path, str]:
    headers = read_headers(HEADERS)
    modules = {HEADERS / name: text for name, text in fortran.modules(headers).items()}
    return modules | {REFERENCE / name: text for name, text in reference.pages(headers).items()}


def main() -> None:
    try:
        files = generated_files()
    except ApiError as error:
        sys.exit(str(error))
    REFERENCE.mkdir(exist_ok=True)
    for stale in set(REFERENCE.glob("*.md")) - set(files):
        stale.unlink()
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
