"""Benchmark inputs: random legal games from a seed, or the games of an NGF stream."""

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
    """Return the chain at `start`, or an empty list if it has a liberty."""
    chain = [start]
    for stone in chain:
        for near in neighbours(stone):
            if near not in board:
                return []
            if board[near] == board[start] and near not in chain:
                chain.append(near)
    return chain


def after_move(board: Board, point: Point, colour: str) -> Board | None:
    """Return the next position, or None for an occupied point or a suicide."""
    if point in board:
        return None
    board = board | {point: colour}
    for near in neighbours(point):
        if board.get(near, colour) != colour:
            for stone in dead_chain(board, near):
                del board[stone]
    return None if dead_chain(board, point) else board


def random_game(rng: random.Random) -> bytes:
    """Return a legal game in which most moves are near the previous one, as in real games."""
    earlier: Board = {}
    board: Board = {}
    moves: list[str] = []
    x, y = 3, 3
    length = rng.randint(120, 300)
    while len(moves) < length:
        reach = 2 if rng.random() < 0.85 else SIZE
        point = ((x + rng.randint(-reach, reach)) % SIZE, (y + rng.randint(-reach, reach)) % SIZE)
        colour = "BW"[len(moves) % 2]
        following = after_move(board, point, colour)
        if following is not None and following != earlier:
            earlier = board
            board = following
            x, y = point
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
    """Return the records of a valid, optionally gzipped stream with twelve-line headers."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return re.findall(rb"(?:.*\n){%d}(?:PM.*\n)+" % LINES_PER_HEADER, data)


def in_korean(game: bytes) -> bytes:
    """Return the game with a Korean title, players and result, in CP949."""
    lines = game.splitlines(keepends=True)
    korean = {0: "승강급 대국", 2: "황조롱이    4단*", 3: "담비        3단", 10: "211수 흑 불계승"}
    for index, text in korean.items():
        lines[index] = f"{text}\r\n".encode("cp949")
    return b"".join(lines)


def as_gib(game: bytes) -> bytes:
    """Return the game as Tygem's English client saves it, with a complete header."""
    lines = game.decode("latin-1").splitlines()
    size = lines[1]
    handicap = lines[5]
    moves = lines[LINES_PER_HEADER:]
    plays = [(1 + (move[4] == "W"), ord(move[5]) - 66, ord(move[6]) - 66) for move in moves]
    commands = [
        f"STO 0 {serial} {colour} {x} {y} " if x >= 0 else f"SKI 0 {serial} "
        for serial, (colour, x, y) in enumerate(plays, 2)
    ]
    stones = sum(x >= 0 for _, x, _ in plays)
    ignored = "CONDITION TIME ZIPSU DUM GONGJE TOTALNUM NAME DATE PLACE LECNAME COMMENT".split()
    for side in ("WHITE", "BLACK"):
        ignored += [side + key for key in ("LEVEL", "NICK", "COUNTRY", "AVATA", "IMAGE")]
    entries = [f"GAME{key}=some words" for key in ignored] + [
        "GAMERESULT=black wins by resignation",
        "GAMEWHITENAME=kestrel (4D)",
        "GAMEBLACKNAME=marten (3D)",
        f"GAMEINFOMAIN=GBKIND:3,GTYPE:0,GCDT:{handicap},GTIME:600-30-3,GRLT:3,ZIPSU:0,DUM:0,"
        f"GONGJE:65,TCNT:{stones},LINE:{size},AUSZ:0",
        "GAMEINFOSUB=GNAMEF:0,GPLCF:0,GNAME:Rank,GDATE:2019- 4-12-20-15- 7,GPLC:Club,GCMT:",
        "WUSERINFO=WID:kestrel,WLV:21,WNICK:kestrel,WNCD:3,WAID:1,WIMG:",
        "BUSERINFO=BID:marten,BLV:20,BNICK:marten,BNCD:3,BAID:2,BIMG:",
        f"GAMETAG=S0,R{handicap},D0,G65,W3,Z0,T30-3-600,C2019:04:12:20:15,I:kestrel,L:21,"
        "M:marten,N:20,A:kestrel,B:marten,J:3,K:3",
    ]
    header = ["\\HS", *(f"\\[{entry}\\]" for entry in entries), "\\HE"]
    opening = ["\\GS", "2 1 0", f"{len(commands) + 1} 0 &4", f"INI 0 1 {handicap} &4 "]
    return "".join(f"{line}\r\n" for line in [*header, *opening, *commands, "\\GE"]).encode()


def annotated(sgf: str) -> str:
    """Return the SGF as an editor saves it, with a comment and a variation every ten moves."""
    root, *nodes = re.split(r"\s*;(?=[BW]\[)", sgf.rstrip()[:-1])
    comment = "C[This is too slow (see the branch at [a\\]), as White now lives in the corner.]"
    main_line = (
        f"\n(;{node}{comment}" if at % 10 == 9 else f";{node}" for at, node in enumerate(nodes)
    )
    branch = ")\n(;W[aa];B[ab];W[ba]LB[bb:a]C[Better.])"
    root = re.sub(r"AP\[.*?\]", "AP[Editor:1]", root)
    return root + "".join(main_line) + branch * (len(nodes) // 10) + ")\n"


def write_tree(root: Path, games: list[bytes], files: int) -> Path:
    """Write one game per file, and 500 files per directory."""
    for number, game in enumerate(islice(cycle(games), files)):
        path = root / f"{number // 500:03}" / f"{number:06}.ngf"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(game)
    return root


def write_stream(path: Path, games: list[bytes], count: int) -> Path:
    with path.open("wb") as stream:
        stream.writelines(islice(cycle(games), count))
    return path
