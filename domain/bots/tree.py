"""Tree search for games in which chance has few outcomes, so that their odds can be exact.

The root is the seat's information set: every way that the hidden pieces may lie, with its odds.
Each simulation walks down by upper confidence bounds, opens one position, and carries back the
mover's best choice and chance's average.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from operator import mul
from typing import Generic

from domain.bots.budget import Budget
from domain.bots.forks import outcomes
from domain.bots.rules import Rules, S
from domain.records import Command

Prospects = Sequence[float]
"""Each seat's chance of winning."""

_SHARE = 0.5
"""Of the time left in the turn, which may hold several more decisions."""
_EXPLORATION = 0.07
_DOUBT = 0.08
"""The lead that settles a choice at first sight. It shrinks as the search goes on."""
_INDIFFERENCE = 0.003


@dataclass(slots=True, eq=False)
class Node(Generic[S]):
    state: S
    prospects: Prospects = ()
    branches: "list[Branch[S]]" = field(default_factory=list)
    visits: int = 0


@dataclass(slots=True, eq=False)
class Branch(Generic[S]):
    command: Command
    odds: Sequence[float]
    nodes: Sequence[Node[S]]
    prospects: Prospects = ()
    visits: int = 0

    def average(self) -> None:
        by_seat = zip(*[node.prospects for node in self.nodes], strict=True)
        self.prospects = [sum(map(mul, self.odds, chances)) for chances in by_seat]


@dataclass(kw_only=True)
class Tree(Generic[S]):
    rules: Rules[S]
    candidates: Callable[[S], Sequence[Command]]
    """The legal commands that deserve a thought. They depend only on what the mover sees."""
    judge: Callable[[S], Prospects | None]
    """None for a position that is better judged by the choices that it offers."""
    key: Callable[[S], Hashable]
    """Equal for positions that will play out alike."""
    _nodes: dict[Hashable, Node[S]] = field(default_factory=dict, init=False)

    def choose(self, worlds: Sequence[tuple[float, S]], budget: Budget) -> Command:
        allows_another = budget.portion(_SHARE)
        root = Node(worlds[0][1])
        seat, commands = root.state.to_act, self.candidates(root.state)
        if len(commands) == 1:
            return commands[0]
        root.branches = [self._branch(worlds, command) for command in commands]
        while True:
            best, second, *_ = sorted(root.branches, key=lambda branch: -branch.prospects[seat])
            lead = best.prospects[seat] - second.prospects[seat]
            settled = lead + _INDIFFERENCE > _DOUBT / math.sqrt(1 + root.visits / 8)
            if settled or not allows_another():
                return best.command
            self.deepen(root)

    def node(self, state: S) -> Node[S]:
        key = self.key(state)
        if (node := self._nodes.get(key)) is None:
            node = self._nodes[key] = Node(state)
            if (prospects := self.judge(state)) is None:
                self.deepen(node)
            else:
                node.prospects = prospects
        return node

    def deepen(self, node: Node[S]) -> None:
        node.visits += 1
        state, seat = node.state, node.state.to_act
        if state.over:
            return
        if node.branches:
            bonus = _EXPLORATION * math.sqrt(math.log(1 + node.visits))
            branch = max(
                node.branches, key=lambda b: b.prospects[seat] + bonus / (1 + b.visits) ** 0.5
            )
            branch.visits += 1
            owed = [p / (1 + n.visits) for p, n in zip(branch.odds, branch.nodes, strict=True)]
            self.deepen(branch.nodes[owed.index(max(owed))])
            branch.average()
        else:
            node.branches = [self._branch([(1.0, state)], c) for c in self.candidates(state)]
        node.prospects = max(node.branches, key=lambda branch: branch.prospects[seat]).prospects

    def _branch(self, worlds: Sequence[tuple[float, S]], command: Command) -> Branch[S]:
        found = [
            (weight * odds, self.node(after))
            for weight, state in worlds
            for odds, after in outcomes(self.rules, state, command)
        ]
        branch = Branch(command, [odds for odds, _ in found], [node for _, node in found])
        branch.average()
        return branch
