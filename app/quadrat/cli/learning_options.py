"""The options of every command that trains a model."""

from typing import Annotated

import typer

Context = Annotated[
    str, typer.Option("--context", help="Use each pixel's surroundings: auto (if they help), off or on.")
]
Detail = Annotated[
    str,
    typer.Option(
        "--detail",
        metavar="quick|fine",
        help="How closely the networks look. Fine gives sharper outlines, in several times the time.",
    ),
]
ClassifierName = Annotated[str, typer.Option("--classifier", help="The kind of model to train.")]
Cost = Annotated[float | None, typer.Option("--c", help="The SVM's C, if not chosen from the labels.")]
Gamma = Annotated[
    float | None, typer.Option("--gamma", help="The SVM's gamma, for features with a total variance of 1.")
]


FeatureNames = Annotated[
    list[str] | None,
    typer.Option(
        "--features",
        metavar="NAME[,NAME]",
        help="Use just these families: bands, components, smoothing, texture, resnet, dino, "
        "dino-parts, dino-outlines.",
    ),
]


def listed(given: list[str] | None) -> tuple[str, ...]:
    """The names in a repeated option, each of which may hold several with commas between them."""
    return tuple(name for part in ",".join(given or ()).split(",") if (name := part.strip().lower()))
