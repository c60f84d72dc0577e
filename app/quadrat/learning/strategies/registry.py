"""Every strategy, by the name that projects and the command line use."""

from dataclasses import dataclass

from quadrat.learning.strategies.ba_al import BaAl
from quadrat.learning.strategies.ba_al_paper import BaAlPaper
from quadrat.learning.strategies.protocol import Strategy
from quadrat.learning.strategies.random import Random
from quadrat.learning.strategies.tong import Tong
from quadrat.messages import Message


@dataclass(frozen=True)
class StrategyEntry:
    title: Message
    description: Message
    strategy: Strategy


STRATEGIES = {
    "ba-al": StrategyEntry(
        Message("Ba-AL"),
        Message("Asks about doubtful, unfamiliar pixels that a person can name, and feeds rare classes."),
        BaAl(),
    ),
    "ba-al-paper": StrategyEntry(
        Message("Ba-AL as published"),
        Message("Asks about doubtful, remote pixels, and trains only on its mistakes, thinned to balance."),
        BaAlPaper(),
    ),
    "random": StrategyEntry(Message("Random"), Message("Asks about pixels drawn at random."), Random()),
    "tong": StrategyEntry(
        Message("Nearest to a boundary"),
        Message("Asks about the pixels nearest to the boundary between any two classes."),
        Tong(),
    ),
}
