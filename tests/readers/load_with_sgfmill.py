"""Load an SGF file with sgfmill. Print Black's and White's names, then their final stones."""

import sys
from pathlib import Path

from sgfmill import common, sgf, sgf_moves


def main(path: Path) -> None:
    game = sgf.Sgf_game.from_bytes(path.read_bytes())
    # sgfmill validates a value only when it is read.
    for node in game.get_main_sequence():
        for identifier in node.properties():
            node.get(identifier)
    game.get_handicap()
    board, plays = sgf_moves.get_setup_and_moves(game)
    for colour, point in plays:
        if point is not None:
            board.play(*point, colour)
    for colour in "bw":
        print(game.get_player_name(colour))
    stones = board.list_occupied_points()
    for colour in "bw":
        print(*(common.format_vertex(point) for owner, point in stones if owner == colour))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
