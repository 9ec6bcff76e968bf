"""Measure ngf2sgf beside other tools, or another build. docs/performance.md has the method."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

import corpus

PROJECT = Path(__file__).resolve().parent.parent
Command = list[str | Path]
HEADING = (
    "| Work | Beside | ngf2sgf | Other | Ratio | Middle half | Games/s | Peak memory |\n"
    "|---|---|--:|--:|--:|--:|--:|--:|"
)
WITH_PYSGF = """
import sys, pathlib, pysgf
source, target = map(pathlib.Path, sys.argv[1:])
target.mkdir()
for path in source.rglob("*.ngf"):
    (target / (path.stem + ".sgf")).write_text(pysgf.GoGame.parse_file(str(path)).sgf())
"""


@dataclass
class Bench:
    output: Path
    rounds: int
    # (source, destination): copied before each command that has the destination as an argument.
    existing: tuple[Path, Path] | None = None

    def seconds(self, command: Command, stdout: Path = Path(os.devnull)) -> float:
        """Delete `output`, run the command once, and return its wall time."""
        shutil.rmtree(self.output, ignore_errors=True)
        self.output.unlink(missing_ok=True)
        if self.existing:
            source, destination = self.existing
            if destination in command:
                shutil.copy(source, destination)
        program = shutil.which(command[0]) or sys.exit(f"{command[0]} is not installed")
        with stdout.open("wb") as sink:
            redirect = [(os.POSIX_SPAWN_DUP2, sink.fileno(), 1)]
            environment = dict(os.environ)
            start = time.perf_counter()
            _, status = os.waitpid(
                os.posix_spawn(program, tuple(command), environment, file_actions=redirect), 0
            )
            elapsed = time.perf_counter() - start
        if status != 0:
            sys.exit(f"failed: {command}")
        return elapsed

    def peak_memory(self, command: Command) -> str:
        """Return the peak RSS from GNU time, as a direct child's would include this script's."""
        gnu_time = shutil.which("gtime") or shutil.which("time")
        if not gnu_time:
            return "needs GNU time"
        record = self.output.with_name("peak")
        self.seconds([gnu_time, "-f", "%M", "-o", record, *command])
        return f"{int(record.read_text()) / 1024:.1f} MiB"

    def compare(
        self,
        label: str,
        games: int,
        ours: Command,
        theirs: Command,
        repeat: float = 1,
        stdout: Path = Path(os.devnull),
    ) -> None:
        """Print one row from alternating runs, after a pair to warm up."""
        rounds = max(3, round(self.rounds * repeat))
        pairs = [
            (self.seconds(ours, stdout), self.seconds(theirs, stdout)) for _ in range(rounds + 1)
        ][1:]
        our_time, their_time = (median(times) for times in zip(*pairs))
        ratios = sorted(mine / other for mine, other in pairs)
        print(
            f"| {label} | {our_time * 1e3:,.1f} ms | {their_time * 1e3:,.1f} ms "
            f"| {median(ratios):.3g} | {ratios[rounds // 4]:.3g} to {ratios[-1 - rounds // 4]:.3g} "
            f"| {games / our_time:,.0f} | {self.peak_memory(ours)} |",
            flush=True,
        )


def python_with_pysgf() -> Path:
    environment = PROJECT / "target" / "venv"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin" / "pip", "install", "--quiet", "pysgf==1.0.0"], check=True)
    return environment / "bin" / "python"


def measure(
    ngf2sgf: Path, static: Path | None, games: list[bytes], scratch: Path, rounds: int
) -> None:
    bench = Bench(scratch / "out", rounds)

    def convert_tree(name: str, source: list[bytes], files: int) -> Command:
        return [ngf2sgf, "-q", corpus.write_tree(scratch / name, source, files), "-d", bench.output]

    def copy_tree(name: str) -> Command:
        return ["cp", "-r", scratch / name, bench.output]

    def stream(name: str, source: list[bytes], megabytes: int) -> tuple[Path, int]:
        count = round(megabytes * 1e6 / mean(map(len, source)))
        return corpus.write_stream(scratch / name, source, count), count

    print(HEADING)
    one = corpus.write_stream(scratch / "one.ngf", games, 1)
    bench.compare("One game | `cat`", 1, [ngf2sgf, one], ["cat", one], repeat=50)
    if static:
        bench.compare("One game, static binary | `cat`", 1, [static, one], ["cat", one], repeat=50)

    tree = convert_tree("tree", games, 20_000)
    bench.compare("20,000 files | `cp -r`", 20_000, tree, copy_tree("tree"))
    if static:
        label = "20,000 files, static binary | the ordinary build"
        bench.compare(label, 20_000, [static, *tree[1:]], tree)
    rerun: Command = [ngf2sgf, "-q", scratch / "tree", "-d", scratch / "kept"]
    bench.compare("Those files again, unchanged | the first run", 20_000, rerun, tree)
    bench.compare("Those files with `--check` | the rerun", 20_000, [*rerun, "--check"], rerun)
    shutil.rmtree(scratch / "kept")
    first = convert_tree("studied", games, 2_000)
    rerun = [ngf2sgf, "-q", scratch / "studied", "-d", scratch / "kept"]
    bench.seconds(rerun)
    for path in (scratch / "kept").rglob("*.sgf"):
        path.write_text(corpus.annotated(path.read_text("utf-8")), "utf-8")
    bench.compare("2,000 files again, annotated | the first run", 2_000, rerun, first, repeat=2)
    shutil.rmtree(scratch / "kept")
    ordered = corpus.write_stream(scratch / "ordered.ngf", games, 20_000)
    backwards = [games[number % len(games)] for number in reversed(range(20_000))]
    bench.seconds([ngf2sgf, ordered, "-o", scratch / "stored.sgf"])
    rerun = [ngf2sgf, "-q", ordered, "-o", scratch / "stored.sgf"]
    label = "20,000 games with `-o` and `--check` | the rerun"
    bench.compare(label, 20_000, [*rerun, "--check"], rerun)
    over_existing = Bench(bench.output, rounds, (scratch / "stored.sgf", scratch / "all.sgf"))
    for order, path in [
        ("in order", ordered),
        ("reversed", corpus.write_stream(scratch / "reversed.ngf", backwards, 20_000)),
    ]:
        label = f"20,000 games again with `-o`, {order} | the first run"
        rerun = [ngf2sgf, "-q", path, "-o", scratch / "all.sgf"]
        over_existing.compare(label, 20_000, rerun, [ngf2sgf, path, "-o", bench.output])
    joined = [b"".join(games[start : start + 45]) for start in range(0, len(games) - 44, 45)]
    medium = convert_tree("medium", joined or [games[0] * 45], 600)
    label = "600 files of 45 games, two jobs | one job"
    bench.compare(label, 27_000, [*medium, "-j2"], [*medium, "-j1"])
    few = convert_tree("few", games, 1_000)
    pysgf: Command = [python_with_pysgf(), "-c", WITH_PYSGF, scratch / "few", bench.output]
    bench.compare("1,000 files | pysgf", 1_000, few, pysgf, repeat=0.2)

    big, count = stream("big.ngf", games, 100)
    bench.compare("100 MB stream | `md5sum`", count, [ngf2sgf, big], ["md5sum", big], repeat=2)
    if static:
        label = "100 MB stream, static binary | the ordinary build"
        bench.compare(label, count, [static, big], [ngf2sgf, big])
    indexing: Command = [ngf2sgf, big, "--index", scratch / "index.jsonl"]
    bench.compare("100 MB stream with `--index` | without", count, indexing, [ngf2sgf, big])
    for label, rewrite in [
        ("in Korean, CP949 | in English", corpus.in_korean),
        ("of GIB | of NGF", corpus.as_gib),
    ]:
        other, count = stream("other", [rewrite(game) for game in games], 100)
        bench.compare(f"100 MB stream {label}", count, [ngf2sgf, other], [ngf2sgf, big])

    many = convert_tree("many", games, 200_000)
    bench.compare("200,000 files | `cp -r`", 200_000, many, copy_tree("many"), repeat=0.2)

    print()
    for megabytes in (17, 170):
        peak = bench.peak_memory([ngf2sgf, "-j2", stream("big.ngf", games, megabytes)[0]])
        print(f"Peak memory for a {megabytes} MB stream with two jobs: {peak}")
    shutil.rmtree(scratch / "many")
    # Each title makes its game unlike the others, and each existing game has three wrong values.
    titled = [b"%d " % number + games[number % len(games)] for number in range(200_000)]
    big = corpus.write_stream(scratch / "big.ngf", titled, len(titled))
    wrong = ["--set", "KM=99", "--set", "PC=elsewhere", "--set", "RU=AGA"]
    bench.seconds([ngf2sgf, "-q", big, *wrong, "-o", scratch / "corrected.sgf"])
    peak = bench.peak_memory([ngf2sgf, "-q", "-j2", "-u", big, "-o", scratch / "corrected.sgf"])
    print(f"Peak memory for correcting three values in each of 200,000 games: {peak}")


def compare_builds(ours: Path, other: Path, games: list[bytes], scratch: Path, rounds: int) -> None:
    """Compare two builds on one host, which shows regressions that a ratio to `cp` would not."""
    bench = Bench(scratch / "out", rounds)
    count = round(100e6 / mean(map(len, games)))
    tree = corpus.write_tree(scratch / "tree", games, 20_000)
    rows: list[tuple[str, int, Command, int]] = [
        ("One game", 1, [corpus.write_stream(scratch / "one.ngf", games, 1)], 50),
        ("20,000 files", 20_000, ["-q", tree, "-d", bench.output], 1),
        ("100 MB stream", count, [corpus.write_stream(scratch / "big.ngf", games, count)], 2),
    ]
    print(HEADING)
    for label, size, arguments, repeat in rows:
        commands: list[Command] = [[binary, *arguments] for binary in (ours, other)]
        bench.compare(f"{label} | {other.name}", size, commands[0], commands[1], repeat)
    each = corpus.write_stream(scratch / "each.ngf", games, len(games))
    if not shutil.which("valgrind"):
        return
    for binary in (ours, other):
        callgrind: Command = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={os.devnull}"]
        log = subprocess.run([*callgrind, binary, "-j1", each], capture_output=True, check=True)
        total = int(re.findall(rb"Collected : (\d+)", log.stderr)[-1])
        print(f"\nInstructions for each game with {binary.name}: {total / len(games):,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpus", type=Path, help="an NGF stream, or .gz of one (default: generated games)"
    )
    parser.add_argument("--seed", type=int, default=1, help="for the generated games")
    parser.add_argument("--rounds", type=int, default=21, help="pairs of runs for each row")
    parser.add_argument(
        "--scratch", type=Path, default=Path("/dev/shm"), help="memory-backed, with 2.5 GB free"
    )
    parser.add_argument("--static", type=Path, help="the binary of a Linux release archive")
    parser.add_argument("--other", type=Path, help="compare only with this build of ngf2sgf")
    options = parser.parse_args()
    games = corpus.load(options.corpus) if options.corpus else corpus.generate(700, options.seed)
    if not games:
        sys.exit(f"{options.corpus}: found no record")
    build: Command = ["cargo", "build", "--release", "--locked", "--target-dir", PROJECT / "target"]
    subprocess.run(build, cwd=PROJECT, check=True)
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        ngf2sgf = PROJECT / "target" / "release" / "ngf2sgf"
        if options.other:
            compare_builds(ngf2sgf, options.other.resolve(), games, Path(scratch), options.rounds)
        else:
            measure(ngf2sgf, options.static, games, Path(scratch), options.rounds)


if __name__ == "__main__":
    main()
