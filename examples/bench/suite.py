"""Run every benchmark beside its peer, and print and draw the ratios."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from chart import Bar, draw

HERE = Path(__file__).resolve().parent
Figures = dict[str, float]

# Open MPI then allows root, as in a container, and hardware threads as ranks.
ONE_THREAD_RANKS = {
    "POCL_MAX_PTHREAD_COUNT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
}


@dataclass(frozen=True)
class Ratio:
    """The library's speed over a peer's: the least of the figures that `keys` name."""

    label: str
    keys: tuple[str, ...]
    goal: float | None = None


@dataclass(frozen=True)
class Race:
    """One run of stencil-bench."""

    name: str
    command: list[str]
    ratios: list[Ratio]
    environment: dict[str, str] = field(default_factory=dict)


def races_with_peers(build: Path) -> Iterator[Race]:
    def script(name: str) -> list[str]:
        return [str(HERE / name), str(build)]

    bench = str(build / "examples/stencil-bench")
    yield Race(
        "swe",
        [bench, "swe"],
        [
            Ratio("Shallow water / plain C", ("over_reference",)),
            Ratio("Shallow water / bandwidth ceiling", ("ceiling_fraction",), 1.3),
        ],
    )
    for storage, peer, goal in (("f32", "", 1.6), ("f64", "", None), ("f16", " f32", 2.5)):
        ratio = Ratio(f"D3Q19 {storage} / lbmpy{peer}", ("over_peer",), goal)
        yield Race(f"d3q19-{storage}", script("lbmpy.sh"), [ratio], {"STORAGES": storage})
    ratio = Ratio("D3Q19 cumulants, curved walls / lbmpy", ("over_peer",), 1.5)
    yield Race(
        "d3q19-sphere", [*script("lbmpy.sh"), "--flow", "sphere"], [ratio], {"STORAGES": "f32"}
    )
    for flow, label, keys, goal in (
        ("periodic", "D3Q19 periodic / walls", ("over_walls", "periodic_x_over_walls"), 0.9),
        ("duct", "D3Q19 reading a force / not", ("reading_over_plain",), 0.6),
    ):
        yield Race(f"d3q19-{flow}", [bench, "d3q19", "--flow", flow], [Ratio(label, keys, goal)])
    yield Race(
        "heat",
        script("heat.sh"),
        [
            Ratio("Heat / faster of Devito, pystencils", ("over_peer", "over_second_peer"), 4),
            Ratio("User kernel / Devito", ("user_kernel_over_peer",)),
        ],
    )
    for case, label, goal in (("acoustic", "Acoustic stencil", 2), ("shot", "Acoustic shot", 1.5)):
        ratio = Ratio(f"{label} / Devito", ("over_peer",), goal)
        yield Race(case, script("acoustic.sh"), [ratio], {"CASES": case})
    for case, label, keys, goal in (
        ("chile", "Chile / GeoClaw", ("over_geoclaw",), 150),
        ("monai", "Monai / faster of GeoClaw, ANUGA", ("over_geoclaw", "over_anuga"), 50),
    ):
        yield Race(f"flood-{case}", [*script("flood.sh"), case], [Ratio(label, keys, goal)])
    for size, label in (("2048x2048", "2048²"), ("200x200x200", "200³")):
        ratios = [
            Ratio(f"Poisson {label} / hypre", ("over_hypre",), 10),
            Ratio(f"Poisson {label} on ranks / hypre", ("ranks_over_hypre",), 2),
        ]
        yield Race(f"poisson-{size}", script("hypre.sh"), ratios, {"SIZES": size})
    cube, square = ("128x128x128", "128³"), ("1024x1024", "1024²")
    for medium, (size, label) in (
        ("bubbles", cube),
        ("bubbles", square),
        ("drops", cube),
        ("log-normal", cube),
        ("log-normal", square),
        ("channel", cube),
        ("rock", cube),
    ):
        ratio = Ratio(f"Poisson, {medium} {label} / hypre", ("loaded_over_hypre",), 2)
        command = [*script("hypre.sh"), "--medium", medium]
        yield Race(f"poisson-{medium}-{size}", command, [ratio], {"SIZES": size})


def races_on_ranks(build: Path) -> Iterator[Race]:
    bench = str(build / "examples/stencil-bench")
    linked = subprocess.run(["ldd", bench], capture_output=True, text=True, check=False).stdout
    if "libmpi" not in linked or not shutil.which("mpirun"):
        print("Without MPI, the races on ranks are left out.", file=sys.stderr)
        return
    launcher = ["mpirun", "-np", os.environ.get("RANKS", "2")]
    cases = {"swe": "Shallow water", "d3q19": "D3Q19", "heat": "Heat", "acoustic": "Acoustics"}
    for case, label in cases.items():
        ratio = Ratio(f"{label} on ranks / no exchange", ("over_no_exchange",), 0.97)
        command = [*launcher, bench, case, "--device", "cpu"]
        yield Race(f"ranks-{case}", command, [ratio], ONE_THREAD_RANKS)


def run(race: Race) -> Figures | None:
    """Return the figures of one run, or None if a script left the race out and said why."""
    print(f"== {race.name} ==", file=sys.stderr, flush=True)
    environment = os.environ | race.environment
    command = [*race.command, "--json"]
    output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    figures: Figures | None = json.loads(output) if output.strip() else None
    return figures


def record(race: Race, runs: int, folder: Path) -> None:
    results = [figures for _ in range(runs) if (figures := run(race))]
    (folder / f"{race.name}.json").write_text(json.dumps(results, indent=1), encoding="utf-8")


def recorded(race: Race, folder: Path) -> list[Figures]:
    path = folder / f"{race.name}.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else []


def bars_of(race: Race, results: list[Figures]) -> Iterator[Bar]:
    for ratio in race.ratios if results else []:
        values = [min(figures[key] for key in ratio.keys) for figures in results]
        yield Bar(ratio.label, statistics.median(values), min(values), max(values), ratio.goal)


def print_table(bars: list[Bar]) -> None:
    print(f"{'Speed over that of the peer':40} {'median':>6}  {'range':12} {'goal':>5}")
    for bar in bars:
        spread = f"{bar.least:.2f} to {bar.most:.2f}" if bar.least < bar.most else ""
        print(f"{bar.label:40} {bar.median:6.2f}  {spread:12} {bar.goal or '':5}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="RACE",
        help="run only the races whose names start so, and keep the others' latest figures: "
        "swe, d3q19, heat, acoustic, shot, flood, poisson, ranks",
    )
    parser.add_argument("--runs", type=int, default=1, help="of each race (default: 1)")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    build = options.build.resolve()
    races = [*races_with_peers(build), *races_on_ranks(build)]
    for name in options.names:
        if not any(race.name.startswith(name) for race in races):
            sys.exit(f"There is no race '{name}'; there are: {' '.join(r.name for r in races)}")
    folder = build / "bench"
    folder.mkdir(exist_ok=True)
    failed = []
    for race in races:
        if race.name.startswith(tuple(options.names) or ""):
            (folder / f"{race.name}.json").unlink(missing_ok=True)
            try:
                record(race, options.runs, folder)
            except subprocess.CalledProcessError:
                failed.append(race.name)

    bars = [bar for race in races for bar in bars_of(race, recorded(race, folder))]
    if bars:
        print_table(bars)
        draw(bars, folder / "ratios.png")
        print(f"\nThe chart is ratios.png in {folder}, beside each race's figures as JSON.")
    if failed:
        sys.exit(f"These races failed: {' '.join(failed)}")


if __name__ == "__main__":
    main()
