"""Unpack a zip or tar file, writing nothing outside its folder and nothing past a limit."""

import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from pixgrove.errors import UserError
from pixgrove.progress import progress

MAX_BYTES = 200 * 10**9
MAX_MEMBERS = 5_000_000
PADDING_BYTES = 2**24  # more than any tar program puts after the last member
# Photos hardly compress, and plain bitmaps some tens of times. Small archives are exempt.
MAX_GROWTH, EXEMPT_BYTES = 200, 10**9

DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError)

Member = tuple[str, int, IO[bytes] | None]


def unpack(archive: Path, folder: Path) -> None:
    limit = min(MAX_BYTES, max(EXEMPT_BYTES, MAX_GROWTH * archive.stat().st_size))
    total = 0
    try:
        members = _tar_members if tarfile.is_tarfile(archive) else _zip_members
        for count, (name, size, content) in enumerate(progress("Unpacking", members(archive))):
            total += size
            if total > limit or count >= MAX_MEMBERS:
                raise UserError(
                    f"{archive} unpacks to over {limit / 1e9:,.0f} GB or {MAX_MEMBERS:,} files. "
                    "If you trust it, unpack it yourself and give the folder."
                )
            path = PurePosixPath(name.replace("\\", "/"))
            if ".." in path.parts or PureWindowsPath(name).anchor:
                raise UserError(f"{archive} holds {name!r}, which points outside its folder.")
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("wb") as file:
                if content is not None:  # else an empty file, which ingest lists as skipped
                    shutil.copyfileobj(content, file)
    except DAMAGE as error:
        if getattr(error, "errno", None):  # the disk's fault; gzip's and bzip2's errors have none
            raise
        raise UserError(f"{archive} is damaged, or is not a zip or tar file: {error}.") from None
    except RuntimeError as error:  # zipfile's error for a password or an unknown compression
        reason = "it needs a password" if "password" in str(error) else error
        raise UserError(f"Cannot unpack {archive}: {reason}. Unpack it yourself.") from None


def _zip_members(archive: Path) -> Iterator[Member]:
    with zipfile.ZipFile(archive) as opened:
        for member in opened.infolist():
            if member.filename.endswith(("/", "\\")):
                continue
            with opened.open(member) as content:
                link = stat.S_ISLNK(member.external_attr >> 16)
                yield _zip_name(member), member.file_size, None if link else content


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without the flag that says so; Windows writes cp437."""
    if member.flag_bits & 0x800:
        return member.filename
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _tar_members(archive: Path) -> Iterator[Member]:
    """A link becomes a copy of the member that it names, so that it can lead nowhere else."""
    with tarfile.open(archive) as opened:
        for member in opened:
            if member.isdir():
                continue
            try:
                content = opened.extractfile(member)
            except KeyError, RecursionError:
                content = None
            yield member.name, getattr(getattr(content, "raw", None), "size", 0), content
        # tarfile takes a damaged header for the end, and so never reaches gzip's checksum.
        opened.fileobj.seek(opened.offset)
        rest = opened.fileobj.read(PADDING_BYTES)
        if not rest or rest.strip(b"\0"):
            raise tarfile.ReadError("it lacks its proper end")
