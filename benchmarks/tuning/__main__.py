"""Fits a game's networks from nothing, and writes them beside its hard bot."""

import os

# The matrices are small, so more threads would only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pickle
import random
import time
from importlib import resources
from pathlib import Path

import click

from benchmarks.tuning.self_play import COURSES
from domain.catalog import GAMES

_BATCHES = 1200


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(list(COURSES)))
@click.option("--generations", type=click.IntRange(1), required=True, help="Stop after this one.")
@click.option("--checkpoint", type=Path, help="Keep the progress in this file, and resume from it.")
def main(game: str, generations: int, checkpoint: Path | None) -> None:
    course = COURSES[game]
    done, learners = 0, course.learners()
    if checkpoint and checkpoint.exists():
        done, learners = pickle.loads(checkpoint.read_bytes())
    folder = Path(str(resources.files(f"{GAMES[game].package}.hard")))
    for generation in range(done, generations):
        rng = random.Random(f"tuning {game} {generation}")
        networks = {name: learner.network() for name, learner in learners.items()}
        for learner in learners.values():
            # This keeps about the later two thirds of the generations.
            learner.forget(0.5 / max(0.5, generation - 0.5))
        for _ in range(course.matches):
            for name, traces in course.match(rng, generation, **networks).items():
                learners[name].remember(traces)
        rate, report = 0.004 / (1 + generation / 30), []
        for name, learner in learners.items():
            # Twice, because the second fit's targets gain from the first.
            learner.fit(_BATCHES // 2, rate)
            report.append(f"{name} is off by {learner.fit(_BATCHES // 2, rate):.3f}")
            learner.save(folder / f"{name}.json")
        click.echo(f"Generation {generation + 1}, {time.process_time():.0f} s: {', '.join(report)}")
    if checkpoint:
        checkpoint.write_bytes(pickle.dumps((max(done, generations), learners)))


main()
