"""The options of every command that trains a model."""

from typing import Annotated

import typer

Context = Annotated[
    str, typer.Option("--context", help="Use each pixel's surroundings: auto (if they help), off or on.")
]
ClassifierName = Annotated[str, typer.Option("--classifier", help="The kind of model to train.")]
Cost = Annotated[float | None, typer.Option("--c", help="The SVM's C, if not chosen from the labels.")]
Gamma = Annotated[
    float | None, typer.Option("--gamma", help="The SVM's gamma, for features with a total variance of 1.")
]
