"""Mount a directory as an awkward FUSE filesystem, and return once it is mounted.

Usage: mount_filesystem.py KIND STORE MOUNTPOINT, where KIND is one of:

full              As on NFS, write() appears to succeed and the next close() fails with ENOSPC.
case-insensitive  Preserves but ignores case, and has one inode number per spelling, as exFAT does.
                  As on macOS, NFC and NFD names are also equal.
no-inodes         Reports the inode number 2**64 - 1 for every file.

None of them supports chmod, utimens or truncate.
"""

import errno
import os
import sys
import unicodedata
from collections.abc import Callable
from pathlib import Path

import fuse

STAT_FIELDS = ["st_mode", "st_nlink", "st_size", "st_mtime", "st_uid", "st_gid"]


def fold(name: str) -> str:
    return unicodedata.normalize("NFD", name).upper()


class Filesystem:
    """A passthrough to `store`. fusepy calls the instance with the name of each operation."""

    use_ns = False

    def __init__(self, store: Path, is_full: bool) -> None:
        self.store = store
        self.is_full = is_full
        self.lost_writes: set[int] = set()

    def __call__(self, operation: str, name: str, *arguments: object) -> object:
        method: Callable[..., object] = getattr(self, operation)
        return method(self.backing_path(name), *arguments)

    def backing_path(self, name: str) -> Path:
        path = self.store
        for part in Path(name).parts[1:]:
            others = [] if self.is_full or not path.is_dir() else os.listdir(path)
            path /= next((other for other in others if fold(other) == fold(part)), part)
        return path

    def getattr(self, path: Path, handle: int | None) -> dict[str, float]:
        status = path.lstat() if handle is None else os.fstat(handle)
        # FUSE ignores st_ino unless the filesystem is mounted with use_ino.
        return {field: getattr(status, field) for field in STAT_FIELDS} | {"st_ino": 2**64 - 1}

    def readdir(self, path: Path, handle: int) -> list[str]:
        return os.listdir(path)

    def mkdir(self, path: Path, mode: int) -> None:
        path.mkdir(mode)

    def rmdir(self, path: Path) -> None:
        path.rmdir()

    def unlink(self, path: Path) -> None:
        path.unlink()

    def rename(self, path: Path, new_name: str) -> None:
        path.replace(self.backing_path(new_name))

    def open(self, path: Path, flags: int) -> int:
        return os.open(path, flags)

    def create(self, path: Path, mode: int) -> int:
        return os.open(path, os.O_CREAT | os.O_RDWR, mode)

    def read(self, path: Path, length: int, offset: int, handle: int) -> bytes:
        return os.pread(handle, length, offset)

    def write(self, path: Path, data: bytes, offset: int, handle: int) -> int:
        # Tests create existing files as "before". In nearly-full, only the temporary file fits.
        has_space = path.name == "before" or path.match("nearly-full/*.tmp")
        if self.is_full and not has_space:
            self.lost_writes.add(handle)
            return len(data)
        return os.pwrite(handle, data, offset)

    def flush(self, path: Path, handle: int) -> None:
        if handle in self.lost_writes:
            self.lost_writes.discard(handle)
            raise OSError(errno.ENOSPC, "the filesystem is full")

    def release(self, path: Path, handle: int) -> None:
        os.close(handle)


if __name__ == "__main__":
    kind, store, mountpoint = sys.argv[1:]
    filesystem = Filesystem(Path(store).resolve(), kind == "full")
    use_ino = kind == "no-inodes"
    fuse.FUSE(
        filesystem, mountpoint, nothreads=True, use_ino=use_ino, entry_timeout=0, attr_timeout=0
    )
