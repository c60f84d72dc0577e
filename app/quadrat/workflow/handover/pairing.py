"""Which of a colleague's images and classes is which of the analyst's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quadrat.io.labels.label_set import LabelClass
from quadrat.labels import Role
from quadrat.legend import MapClass, is_the_rest, name_key, the_rest
from quadrat.messages import QuadratError
from quadrat.project.credits import by_credit
from quadrat.workflow.class_matching import class_named
from quadrat.workflow.handover.work import ProjectImage, Work, moved_labels


@dataclass(frozen=True)
class ProjectPairing:
    classes: tuple[int | None, ...]
    """For each of their classes, the code of ours, or None to add it."""
    images: Mapping[ProjectImage, ProjectImage | None]
    """For each of their images, ours, or None to leave its labels out. An image that is not
    among the keys has no counterpart, and the analyst must decide."""

    @staticmethod
    def proposed(ours: Work, theirs: Work) -> "ProjectPairing":
        """Images pair by their pixels, and classes by their names. A number alone never pairs two names."""
        images = {image: match for image in theirs.images if (match := _counterpart(image, ours.images))}
        codes = {name_key(entry.name): entry.code for entry in ours.state.classes}
        rest, renamed = the_rest(ours.state.classes), _renamed(ours, theirs, images)
        classes = tuple(
            codes.get(name_key(entry.name))
            or (rest.code if rest and is_the_rest(entry.name) else renamed.get(entry.code))
            for entry in theirs.state.classes
        )
        return ProjectPairing(classes, images)

    def stated(
        self, ours: Work, theirs: Work, classes: Mapping[str, str | None], images: Mapping[str, str | None]
    ) -> "ProjectPairing":
        """With stated pairs, from their names to ours. None adds a class, or leaves an image out."""
        codes = dict(zip(theirs.state.classes, self.classes, strict=True))
        for name, own in classes.items():
            code = class_named(ours.state.classes, own, ours.path).code if own else None
            codes[class_named(theirs.state.classes, name, theirs.path)] = code
        paired = {
            _image_named(theirs, name): _image_named(ours, own) if own else None
            for name, own in images.items()
        }
        return replace(self, classes=tuple(codes.values()), images={**self.images, **paired})


def by_scenes(
    images: Mapping[ProjectImage, ProjectImage | None],
) -> dict[tuple[int, int], dict[ProjectImage, ProjectImage]]:
    """The pairs of images, by their scene and ours."""
    found: dict[tuple[int, int], dict[ProjectImage, ProjectImage]] = {}
    for theirs, ours in images.items():
        if ours:
            found.setdefault((theirs.scene_id, ours.scene_id), {})[theirs] = ours
    return found


def as_incoming(classes: Sequence[MapClass]) -> list[LabelClass]:
    return [LabelClass(entry.name, entry.colour, entry.value) for entry in classes]


def _counterpart(image: ProjectImage, among: Sequence[ProjectImage]) -> ProjectImage | None:
    """Blank tiles have the same pixels, so among several the place decides, and then the name."""
    same = [other for other in among if other.is_same_as(image)]
    return min(
        same,
        key=lambda other: (not other.grid.same_pixels_as(image.grid), other.name != image.name),
        default=None,
    )


def _renamed(ours: Work, theirs: Work, images: Mapping[ProjectImage, ProjectImage]) -> dict[int, int]:
    """Our code for each of theirs that holds the very same labels under another name.

    Both projects then grew from one, and somebody has renamed the class since.
    """
    votes: Counter[tuple[int, int]] = Counter()
    for scenes, pairs in by_scenes(images).items():
        their_table, our_table = ((scene_id, Role.TRAINING) for scene_id in scenes)
        own = {
            credit: part
            for part, credit in by_credit(ours.histories[our_table], ours.state.labels(*our_table))
        }
        for part, credit in by_credit(theirs.histories[their_table], theirs.state.labels(*their_table)):
            if credit in own:
                rows, pixels = moved_labels(pairs, part)
                codes, counts = np.unique(
                    [part.codes[rows], own[credit].codes_at(pixels)], axis=1, return_counts=True
                )
                votes.update(dict(zip(map(tuple, codes.T.tolist()), counts.tolist(), strict=True)))
    their_names = {name_key(entry.name) for entry in theirs.state.classes}
    free = {entry.code for entry in ours.state.classes if name_key(entry.name) not in their_names}
    likeliest = {their: our for (their, our), _ in reversed(votes.most_common())}
    return {their: our for their, our in likeliest.items() if our in free}


def _image_named(work: Work, name: str) -> ProjectImage:
    found = [image for image in work.images if name_key(image.name) == name_key(name)]
    if not found:
        raise QuadratError(
            "{path} has no image “{name}”. Its images are: {names}.",
            path=work.path,
            name=name,
            names=", ".join(image.name for image in work.images[:20]),
        )
    return found[0]
