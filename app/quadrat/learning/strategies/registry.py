"""Every strategy, by the name that projects and the command line use."""

from dataclasses import dataclass

from quadrat.learning.strategies.ba_al import BaAl
from quadrat.learning.strategies.ba_al_paper import BaAlPaper
from quadrat.learning.strategies.bsde import Bsde
from quadrat.learning.strategies.entropy import Entropy
from quadrat.learning.strategies.error_reduction import ErrorReduction
from quadrat.learning.strategies.gal import Gal
from quadrat.learning.strategies.margin import Margin
from quadrat.learning.strategies.protocol import Strategy
from quadrat.learning.strategies.random import Random
from quadrat.learning.strategies.three_way import ThreeWay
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
    "margin": StrategyEntry(
        Message("Breaking ties"),
        Message("Asks about the pixels whose two likeliest classes are closest."),
        Margin(),
    ),
    "entropy": StrategyEntry(
        Message("Highest entropy"),
        Message("Asks about the pixels whose chances are spread most evenly over the classes."),
        Entropy(),
    ),
    "bsde": StrategyEntry(
        Message("Cluster rims by density entropy (BSDE)"),
        Message("Asks about doubtful pixels on the rims of clusters, and passes over outliers."),
        Bsde(),
    ),
    "gal": StrategyEntry(
        Message("Cluster rims by geometry (GAL)"),
        Message("Asks about pixels on the thin rims of clusters, whatever the model thinks."),
        Gal(),
    ),
    "aleerie": StrategyEntry(
        Message("Error reduction among the doubtful"),
        Message("Tries out answers for the most doubtful pixels, and asks those that would help most."),
        ErrorReduction(by_entropy=True),
    ),
    "eer-random": StrategyEntry(
        Message("Error reduction among random pixels"),
        Message("Tries out answers for a few random pixels, and asks those that would help most."),
        ErrorReduction(by_entropy=False),
    ),
    "three-way": StrategyEntry(
        Message("Three-way decisions"),
        Message("Asks doubtful pixels, typical middling ones and a few sure ones. It suits a new date."),
        ThreeWay(),
    ),
}
