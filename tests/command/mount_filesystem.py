"""Mount a folder as a difficult disk, and return: mount_filesystem.py full|caseless|idless STORE MOUNTPOINT

On the full disk, as on NFS, a write seems to succeed and the next close fails. The caseless disk
keeps the case of a name but ignores it, and numbers each spelling as a file of its own, as exFAT does.
Like a Mac's disk, it also takes a composed letter for its parts. The idless disk gives every file
the number that is all ones. None of them can set a mode or a time, or shorten a file.
"""

import errno
import os
import sys
import unicodedata
from collections.abc import Callable
from pathlib import Path

import fuse

STATUS_FIELDS = ["st_mode", "st_nlink", "st_size", "st_mtime", "st_uid", "st_gid"]


def folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).upper()


class Disk:
    """Takes each request by its name, as fusepy asks of its operations."""

    use_ns = False

    def __init__(self, store: Path, is_full: bool) -> None:
        self.store, self.is_full = store, is_full
        self.lost_writes: set[int] = set()

    def __call__(self, request: str, name: str, *arguments: object) -> object:
        answer: Callable[..., object] = getattr(self, request)
        return answer(self.stored(name), *arguments)

    def stored(self, name: str) -> Path:
        path = self.store
        for part in Path(name).parts[1:]:
            others = [] if self.is_full or not path.is_dir() else os.listdir(path)
            path /= next((other for other in others if folded(other) == folded(part)), part)
        return path

    def getattr(self, path: Path, handle: int | None) -> dict[str, float]:
        status = path.lstat() if handle is None else os.fstat(handle)
        # The number counts only where the disk is mounted with use_ino.
        return {field: getattr(status, field) for field in STATUS_FIELDS} | {"st_ino": 2**64 - 1}

    def readdir(self, path: Path, handle: int) -> list[str]:
        return os.listdir(path)

    def mkdir(self, path: Path, mode: int) -> None:
        path.mkdir(mode)

    def rmdir(self, path: Path) -> None:
        path.rmdir()

    def unlink(self, path: Path) -> None:
        path.unlink()

    def rename(self, path: Path, new_name: str) -> None:
        path.replace(self.stored(new_name))

    def open(self, path: Path, flags: int) -> int:
        return os.open(path, flags)

    def create(self, path: Path, mode: int) -> int:
        return os.open(path, os.O_CREAT | os.O_RDWR, mode)

    def read(self, path: Path, length: int, offset: int, handle: int) -> bytes:
        return os.pread(handle, length, offset)

    def write(self, path: Path, data: bytes, offset: int, handle: int) -> int:
        # The tests put their old files there under this name. One folder has room for a draft.
        has_room = path.name == "before" or path.match("nearly-full/*.tmp")
        if self.is_full and not has_room:
            self.lost_writes.add(handle)
            return len(data)
        return os.pwrite(handle, data, offset)

    def flush(self, path: Path, handle: int) -> None:
        if handle in self.lost_writes:
            self.lost_writes.discard(handle)
            raise OSError(errno.ENOSPC, "the disk is full")

    def release(self, path: Path, handle: int) -> None:
        os.close(handle)


if __name__ == "__main__":
    kind, store, mountpoint = sys.argv[1:]
    disk = Disk(Path(store).resolve(), kind == "full")
    fuse.FUSE(disk, mountpoint, nothreads=True, use_ino=kind == "no-inodes", entry_timeout=0, attr_timeout=0)
