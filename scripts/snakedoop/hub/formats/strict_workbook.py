"""Converting Strict OOXML, which Excel can save, to ordinary xlsx. The XML namespaces differ."""

import re
import shutil
import zipfile
from pathlib import Path

_STRICT = rb'(?<==["\'])http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/'
_TRANSITIONAL = rb"http://schemas.openxmlformats.org/\1/2006/"
_START_BYTES = 1 << 12  # a part declares its namespaces at its start


def is_strict(archive: zipfile.ZipFile) -> bool:
    has_links = "_rels/.rels" in archive.namelist()
    return has_links and bool(re.search(_STRICT, archive.read("_rels/.rels")))


def write_plain_xlsx(archive: zipfile.ZipFile, target: Path) -> Path:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as usual:
        for name in archive.namelist():
            with archive.open(name) as part, usual.open(name, "w", force_zip64=True) as copy:
                # The workbook part and the relationship parts use namespaces throughout.
                whole = re.search(r"(\.rels|workbook\.xml)$", name)
                copy.write(re.sub(_STRICT, _TRANSITIONAL, part.read(-1 if whole else _START_BYTES)))
                shutil.copyfileobj(part, copy)
    return target
