"""Every tree's vote on every sample, in one compiled loop."""

import numpy as np

from quadrat.arrays import Array
from quadrat.kernels import compiler
from quadrat.kernels.compiler import Code, Memory, Value

# Samples that walk a tree side by side, so that one's wait for memory is another's turn.
_ABREAST = 8
_BLOCK = 16 * _ABREAST
_STEPS_A_CHECK = 2


def count_votes(features: Array, class_count: int, roots: Array, depths: Array, *nodes: Array) -> Array:
    """(samples, classes). `nodes` are a forest's columns, thresholds, children and winners."""
    count, width = features.shape
    padded = np.zeros((count + -count % _BLOCK, width), np.float32)
    padded[:count] = features
    votes = np.zeros((len(padded), class_count), np.float32)
    compiler.run(_walk, padded, len(padded), width, votes, class_count, roots, depths, len(roots), *nodes)
    return votes[:count]


def _walk(
    code: Code,
    features: Memory, count: Value, width: Value, votes: Memory, class_count: Value,
    roots: Memory, depths: Memory, tree_count: Value,
    columns: Memory, thresholds: Memory, children: Memory, winners: Memory,
) -> None:  # fmt: skip
    for block in code.range(0, count, _BLOCK):
        for tree in code.range(0, tree_count):
            for first in code.range(block, block + _BLOCK, _ABREAST):
                nodes = [code.variable(roots[tree]) for _ in range(_ABREAST)]
                # A child comes after its parent, so the sum of the nodes grows until all are leaves.
                reached = code.variable(code.index(-1))
                for _ in code.range(0, depths[tree], _STEPS_A_CHECK):
                    total = sum(nodes[1:], nodes[0] + 0)
                    with code.when(total > reached):
                        reached.set(total)
                        for offset, node in [*enumerate(nodes)] * _STEPS_A_CHECK:
                            above = features[(first + offset) * width + columns[node]] > thresholds[node]
                            node.set(children[node * 2 + code.where(above, code.index(1), 0)])
                for offset, node in enumerate(nodes):
                    cell = (first + offset) * class_count + winners[node]
                    votes[cell] = votes[cell] + 1
