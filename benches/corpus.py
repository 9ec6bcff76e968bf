"""Games to measure with: seeded legal ones, or those of an NGF stream."""

import gzip
import random
import re
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

Point = tuple[int, int]
Board = dict[Point, str]
SIZE = 19
LINES_PER_HEADER = 12


def neighbours(point: Point) -> Iterator[Point]:
    x, y = point
    around = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
    return (near for near in around if 0 <= min(near) and max(near) < SIZE)


def dead_chain(board: Board, start: Point) -> list[Point]:
    """The chain at `start`, or nothing if it has a liberty."""
    chain = [start]
    for stone in chain:
        for near in neighbours(stone):
            if near not in board:
                return []
            if board[near] == board[start] and near not in chain:
                chain.append(near)
    return chain


def after_move(board: Board, point: Point, colour: str) -> Board | None:
    """The next position, or None for an occupied point or a suicide."""
    if point in board:
        return None
    board = board | {point: colour}
    for near in neighbours(point):
        if board.get(near, colour) != colour:
            for stone in dead_chain(board, near):
                del board[stone]
    return None if dead_chain(board, point) else board


def random_game(rng: random.Random) -> bytes:
    """A legal game whose moves mostly answer the one before, as people's do."""
    earlier: Board = {}
    board: Board = {}
    moves: list[str] = []
    x, y, length = 3, 3, rng.randint(120, 300)
    while len(moves) < length:
        reach = 2 if rng.random() < 0.85 else SIZE
        point = ((x + rng.randint(-reach, reach)) % SIZE, (y + rng.randint(-reach, reach)) % SIZE)
        colour = "BW"[len(moves) % 2]
        following = after_move(board, point, colour)
        if following is not None and following != earlier:
            earlier, board, (x, y) = board, following, point
            high, low = divmod(len(moves) + 1, 26)
            letters = [chr(ord("A") + n) for n in (high, low, x + 1, y + 1, y + 1, x + 1)]
            moves.append("".join(["PM", *letters[:2], colour, *letters[2:]]))
    header = ["Rated game", SIZE, "kestrel     4D*", "marten      3D", "www.cyberoro.com", 0, 0, 6]
    header += ["20190412 [20:15]", 10, "Black wins by resign!", length]
    return "".join(f"{line}\r\n" for line in header + moves).encode()


def generate(count: int, seed: int) -> list[bytes]:
    rng = random.Random(seed)
    return [random_game(rng) for _ in range(count)]


def load(path: Path) -> list[bytes]:
    """The records of a clean stream with twelve-line headers, gzipped or not."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return re.findall(rb"(?:.*\n){%d}(?:PM.*\n)+" % LINES_PER_HEADER, data)


def in_korean(game: bytes) -> bytes:
    """The same moves under a Korean title, players and result, in CP949."""
    lines = game.splitlines(keepends=True)
    korean = {0: "승강급 대국", 2: "황조롱이    4단*", 3: "담비        3단", 10: "211수 흑 불계승"}
    for index, text in korean.items():
        lines[index] = f"{text}\r\n".encode("cp949")
    return b"".join(lines)


def write_tree(root: Path, games: list[bytes], files: int) -> Path:
    """One game a file, 500 files a folder."""
    for number, game in enumerate(islice(cycle(games), files)):
        path = root / f"{number // 500:03}" / f"{number:06}.ngf"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(game)
    return root


def write_stream(path: Path, games: list[bytes], count: int) -> Path:
    with path.open("wb") as stream:
        stream.writelines(islice(cycle(games), count))
    return path
