"""What the files of cl/ define."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "cl"


def all_kernels():
    text = "".join(path.read_text() for path in FOLDER.rglob("*.cl"))
    names = set(re.findall(r"^(?:ROOMY )?(?:GROUP_KERNEL|kernel.*\svoid)\s(\w+)\(", text, re.M))
    aliases = re.findall(r"^#define (\w+) (\w+)$", text, re.M)
    return names - {old for old, _ in aliases} | {new for old, new in aliases if old in names}


@cache
def function_at(file, line):
    """The function that holds a line of a file such as "imcl/scan.cl"."""
    lines = (FOLDER / file.removeprefix("imcl/")).read_text().splitlines()[:line]
    return re.findall(r"^[A-Za-z][^(\n]*?(?:NAMED\()?(\w+)\)?\(", "\n".join(lines), re.M)[-1]
