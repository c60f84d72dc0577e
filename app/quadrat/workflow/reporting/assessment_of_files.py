"""Scoring any class map against any reference file."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.kinds import AccuracyKind, ReferenceSource
from quadrat.accuracy.strata import Frame, Stratum
from quadrat.arrays import ClassCodes
from quadrat.io.areas import PixelAreas
from quadrat.io.backgrounds import AsLabels, ZeroInDoubt, is_no_class
from quadrat.io.class_map import ClassMap
from quadrat.io.grid import Grid
from quadrat.io.labels.fields import UNLABELLED
from quadrat.io.labels.formats import Format, format_of, label_file
from quadrat.io.labels.label_raster import is_zero_in_doubt
from quadrat.io.labels.label_set import LabelClass, LabelOptions, LabelSet
from quadrat.io.labels.periods import ANY_DATE
from quadrat.io.labels.placing import OUTSIDE
from quadrat.legend import NO_CLASS
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.label_reading import class_fields
from quadrat.scene.spec import ParcelSource
from quadrat.workflow.label_files import read_label_files
from quadrat.workflow.reporting.assessment import (
    Accuracy,
    Compared,
    Sampling,
    design_based_accuracy,
    frame_of,
)
from quadrat.workflow.reporting.assessment_result import Assessment
from quadrat.workflow.reporting.class_pairing import Pairing, PairingChoices, pair_classes
from quadrat.workflow.reporting.design_record import Ground
from quadrat.workflow.reporting.designed_sample import DesignedSample, read_designed_sample
from quadrat.workflow.reporting.parcel_sampling import ParcelVote
from quadrat.workflow.reporting.reference_tally import Tally, TrainingPixels, table_of, tally_whole
from quadrat.workflow.reporting.stratifying import frame_of_strata
from quadrat.workflow.reporting.validation_file import SampleFile, read_sample_file


@dataclass(frozen=True)
class AssessmentRequest:
    map_path: Path
    references: Sequence[Path]
    options: LabelOptions = field(default_factory=LabelOptions)
    exclude: Sequence[Path] = ()
    """Training labels, whose pixels are not scored."""
    stratified: bool | None = None
    """Whether to weigh the reference as a stratified sample. None weighs one that tells its design."""
    pairs: Sequence[str] = ()
    """Each is `reference class=map class`, by name or value; nothing after the sign means no counterpart."""
    unclassified: Sequence[str] = ()
    """Classes of the map that stand for no class."""
    strata: Path | None = None
    """The raster of the strata that the reference was drawn from, where those are not the map's classes."""
    source: ReferenceSource | None = None
    """How the reference classes were found. None goes by what a sample records."""
    parcels: ParcelSource | None = None
    """With these, whole parcels are compared, each with the class that most of its pixels have."""

    @property
    def reference(self) -> Path:
        """The one to name in a message."""
        return self.references[0]

    @property
    def is_of_objects(self) -> bool:
        """Whether the map is a layer, whose objects are to be matched with footprints instead."""
        return not self.parcels and format_of(label_file(self.map_path)) is Format.VECTOR

    @property
    def files(self) -> tuple[Path, ...]:
        return (
            self.map_path,
            *self.references,
            *self.exclude,
            *self.options.files,
            *filter(None, [self.strata, self.parcels.path if self.parcels else None]),
        )


def assess_map(request: AssessmentRequest, progress: Progress = no_progress) -> Assessment:
    if format_of(label_file(request.map_path)) is not Format.RASTER:
        raise QuadratError(
            "{path} is not a raster. Give the map as a GeoTIFF or an ENVI image, and labels as --reference.",
            path=request.map_path,
        )
    class_map = ClassMap(request.map_path, part(progress, 0, 0.3), request.options.zero_is_class, hold=True)
    if request.options.zero_is_class is False:
        _keep_plain_class_0(class_map, request)
    if "0" in request.unclassified:
        # Otherwise a reference raster's 0 would be taken for the map's class 0.
        class_map.read_zero_as(False)
    grid, progress = class_map.grid, part(progress, 0.3, 1)
    samples = [read_sample_file(path, grid, request.options) for path in dict.fromkeys(request.references)]
    designed = [file for file in samples if file and file.designs]
    with TemporaryDirectory(prefix="quadrat-") as folder:
        options = replace(request.options, background=AsLabels(class_map.zero_share), scratch=Path(folder))
        vote = ParcelVote.of(class_map, request.parcels.on(grid)) if request.parcels else None
        # A parcel needs only some of its labels, so those past the limit are thinned and not kept.
        options = replace(options, scratch=None) if vote else options
        trained = [_training_labels(path, grid, options) for path in request.exclude]
        training = TrainingPixels([vote.touched(each) for each in trained] if vote else trained, grid)
        job = _Job(request, class_map, training, progress, vote)
        if not designed or (request.stratified is False and not request.strata):
            return job.by_labels(_on_grid(request.references, grid, options, part(progress, 0, 0.5)), samples)
        if len(designed) < len(samples):
            raise QuadratError(
                "{path} is a probability sample, which cannot be weighed together with other labels. Assess "
                "it by itself, or add --no-stratified for the plain agreement with all of them.",
                path=designed[0].path,
            )
        return job.by_design(read_designed_sample(designed, grid, options))


@dataclass(frozen=True)
class _Job:
    request: AssessmentRequest
    class_map: ClassMap
    training: TrainingPixels
    progress: Progress
    vote: ParcelVote | None

    def by_design(self, sample: DesignedSample) -> Assessment:
        """For a sample that carries its design, whichever map it was drawn from."""
        class_map, request = self.class_map, self.request
        self._settle_zero(sample.classes, sample.records[0].zero_is_class)
        if self.vote and not sample.records[0].of_parcels:
            raise QuadratError(
                "{path} is a sample of pixels. Assess it without the parcels, or draw a sample with them.",
                path=request.reference,
            )
        codes = self.vote.codes_at(sample.pixels) if self.vote else sample.codes_in(class_map)
        trained = self.training.at(sample.pixels)
        answered = (sample.class_indices != UNLABELLED) & ~trained
        scored = answered & (sample.pixels != OUTSIDE)
        table = table_of(codes[scored], sample.class_indices[scored], len(sample.classes))
        tally = Tally(table, int(np.count_nonzero(trained)))
        ground = sample.column("ground")
        pairing, frame = self._paired(sample.classes, tally, bool((ground == Ground.LEFT_OUT).any()))
        # Only the design tells ground that the map left unclassified from ground that it leaves out.
        is_blank = (ground == Ground.UNCLASSIFIED) & (codes == NO_CLASS)
        mapped = pairing.map_codes[codes] * ~(is_blank | (sample.pixels == OUTSIDE))
        reference = np.append(pairing.reference_codes, np.uint8(NO_CLASS))[sample.class_indices]
        sampling = sample.sampling(class_map, codes, mapped, frame)
        sampling = replace(
            sampling,
            size=sampling.size - tally.excluded,
            cant_tell=int(np.count_nonzero(answered & (reference == NO_CLASS))),
            unsure=int(np.count_nonzero(answered & sample.unsure & (reference != NO_CLASS))),
        )
        columns = sample.pixels, sample.column("stratum"), mapped, reference, sample.column("pixel_area")
        accuracy = _estimated(sampling, Compared(*(column[answered] for column in columns)), pairing)
        notes = list(sample.notes)
        if request.strata and not np.array_equal(
            sample.codes_in(ClassMap(request.strata)), sample.column("stratum")
        ):
            notes.append(
                Message(
                    "{path} does not hold the strata that this sample was drawn from. The sample's own "
                    "record of them was used.",
                    path=request.strata,
                )
            )
        unanswered = sampling.size - int(np.count_nonzero(answered)) + sampling.cant_tell
        return self._finished(
            replace(accuracy, source=sample.source), pairing, frame, tally, unanswered, notes
        )

    def by_labels(self, labels: LabelSet, samples: Sequence[SampleFile | None]) -> Assessment:
        """For any other reference. `samples` has an entry for each of its files."""
        class_map, request = self.class_map, self.request
        self._settle_zero(labels.classes)
        strata_path = self._strata_path(samples[0])
        is_sample = bool(request.stratified or strata_path)
        if self.vote:
            if is_sample:
                raise QuadratError(
                    "Only a sample of parcels that Quadrat drew can be weighed. Draw one with "
                    "`quadrat sample --parcels`, or leave out the strata."
                )
            labels = self.vote.one_a_parcel(labels)
        if labels.planes:
            listed, tally = None, tally_whole(class_map, labels, self.training, part(self.progress, 0.5, 0.9))
        else:
            assert labels.pixels is not None
            listed = labels.subset(~self.training.at(labels.pixels))
            assert listed.pixels is not None
            codes = self.vote.codes_at(listed.pixels) if self.vote else class_map.values_at(listed.pixels)
            tally = Tally(
                table_of(codes, listed.class_indices, len(labels.classes)),
                len(labels.pixels) - len(listed.pixels),
                0 if is_sample or self.vote else self.training.share_in_fields(listed.pixels, listed.groups),
            )
        pairing, frame = self._paired(labels.classes, tally)
        table = pairing.assessed(tally.table)
        notes = replace(labels, in_conflict=labels.in_conflict + tally.in_conflict).summary()[1:]
        without_class = int(table[:, NO_CLASS].sum())
        if is_sample and listed:
            accuracy = self._through_strata(listed, codes, pairing, frame, strata_path)
        else:
            matrix = ConfusionMatrix.of_table(table, frame.strata.keys() - {pairing.left_out})
            accuracy = Accuracy(AccuracyKind.REFERENCE, matrix, shared_fields=tally.shared_fields)
            if self.vote and listed and listed.pixels is not None:
                compared = pairing.map_codes[codes], pairing.reference_codes[listed.class_indices]
                accuracy = accuracy.of_parcels(*compared, self.vote.parcels.areas_at(listed.pixels))
            notes += _unweighed_notes(without_class, is_sample, any(samples))
        return self._finished(accuracy, pairing, frame, tally, labels.unanswered + without_class, notes)

    def _settle_zero(self, classes: Sequence[LabelClass], was_sampled: bool = False) -> None:
        """The map's 0 is a class if the reference has such a class, or if it was sampled as one."""
        is_named = any(entry.value == 0 and not is_no_class(entry.name) for entry in classes)
        if is_named or (was_sampled and self.request.options.zero_is_class is None):
            self.class_map.read_zero_as(True)

    def _paired(
        self, classes: Sequence[LabelClass], tally: Tally, leaves_out: bool = False
    ) -> tuple[Pairing, Frame]:
        """The classes as they are assessed, and what the map shows of each."""
        request = self.request
        if tally.excluded and not tally.table.any():
            raise QuadratError(
                "Every pixel of {path} is also a training pixel, so nothing is left to score. "
                "Use a reference that was not trained on.",
                path=request.reference,
            )
        choices = PairingChoices(request.reference, request.pairs, request.unclassified, leaves_out)
        pairing = pair_classes(self.class_map, classes, tally.table, choices)
        if not pairing.assessed(tally.table)[1:, 1:].any():
            raise QuadratError(
                "{map} gives no class to any labelled pixel of {reference}. Check that they cover "
                "the same ground.",
                map=request.map_path,
                reference=request.reference,
            )
        return pairing, _class_frame(self.class_map, pairing, part(self.progress, 0.9, 0.95))

    def _strata_path(self, sample: SampleFile | None) -> Path | None:
        """A sample of version 0.2 names the raster of its strata, and is weighed wrongly without it."""
        request = self.request
        if request.strata or request.stratified is False or not (sample and sample.strata_file):
            return request.strata
        places = (beside.with_name(sample.strata_file) for beside in (request.reference, request.map_path))
        if (found := next(filter(Path.is_file, places), None)) or not request.stratified:
            return found
        raise QuadratError(
            "{path} was drawn from the strata in {name}, which is not beside it. Give that file with "
            "--strata.",
            path=request.reference,
            name=sample.strata_file,
        )

    def _through_strata(
        self, labels: LabelSet, codes: ClassCodes, pairing: Pairing, frame: Frame, strata_path: Path | None
    ) -> Accuracy:
        """Takes the labels for a random sample of a raster's strata, or else of the map's classes."""
        assert labels.pixels is not None
        mapped, reference = pairing.map_codes[codes], pairing.reference_codes[labels.class_indices]
        sampling, drawn_from = Sampling(frame, 0), mapped
        if strata_path:
            strata = ClassMap(strata_path)
            sampled = frame_of_strata(strata, self.class_map, pairing.map_codes, part(self.progress, 0.95, 1))
            sampling, drawn_from = Sampling(sampled, 0, mapped=frame), strata.values_at(labels.pixels)
        inside, areas = drawn_from != NO_CLASS, PixelAreas(self.class_map.grid).at(labels.pixels)
        compared = Compared(*(each[inside] for each in (labels.pixels, drawn_from, mapped, reference, areas)))
        cant_tell = int(np.count_nonzero(compared.reference == NO_CLASS))
        accuracy = _estimated(
            replace(sampling, size=len(compared.pixels), cant_tell=cant_tell), compared, pairing
        )
        notes = list(accuracy.notes)
        if outside := int(np.count_nonzero(~inside & (reference != NO_CLASS))):
            notes.append(
                Message(
                    "Reference pixels outside every stratum, which are in no figure: {count:,}.",
                    count=outside,
                )
            )
        if 2 * len(np.unique(labels.groups)) < len(labels.groups):
            notes.append(
                Message(
                    "Most reference pixels lie together in polygons or patches. The estimates hold only if "
                    "each pixel was drawn at random on its own."
                )
            )
        return replace(accuracy, notes=tuple(notes))

    def _finished(
        self,
        accuracy: Accuracy,
        pairing: Pairing,
        frame: Frame,
        tally: Tally,
        unanswered: int,
        notes: Sequence[Message],
    ) -> Assessment:
        request = self.request
        left_out = Message("Training pixels left out of the reference: {count:,}.", count=tally.excluded)
        notes = [*accuracy.notes, *notes, *self.class_map.notes, *[left_out] * bool(request.exclude)]
        accuracy = replace(
            accuracy,
            notes=(*notes, *pairing.notes),
            source=request.source or accuracy.source,
            reference_files=tuple(path.name for path in request.references),
        )
        unclassified = max(
            int(pairing.assessed(tally.table)[NO_CLASS, 1:].sum()), accuracy.matrix.unclassified
        )
        return Assessment(
            accuracy, pairing.classes, pairing.names, tally.excluded, unanswered, frame, unclassified
        )


def _estimated(sampling: Sampling, compared: Compared, pairing: Pairing) -> Accuracy:
    if not compared.mapped[compared.reference != NO_CLASS].any():
        raise QuadratError(
            "No answered point of the sample lies in a stratum. Check that these are its strata."
        )
    return design_based_accuracy(sampling, compared, (entry.code for entry in pairing.classes))


def _unweighed_notes(without_class: int, was_asked_for: bool, is_drawn: bool) -> list[Message]:
    notes = []
    if was_asked_for:
        notes.append(Message("The reference is too large to be a sample, so all of it was counted as it is."))
    elif is_drawn:
        notes.append(
            Message(
                "The reference is a stratified sample, and these figures are not weighted by its strata, so "
                "they do not describe the map. Add --stratified."
            )
        )
    if without_class:
        notes.append(
            Message("Left out because the reference gives them no class: {count:,}.", count=without_class)
        )
    return notes


def _class_frame(class_map: ClassMap, pairing: Pairing, progress: Progress) -> Frame:
    """Where the map leaves classes out, they have all the rest of the grid."""
    frame, grid = frame_of(class_map, progress), class_map.grid
    strata = {code: own for code, own in frame.strata.items() if pairing.map_codes[code] == code}
    if left_out := pairing.left_out:
        ground = PixelAreas(grid)
        whole = sum(
            ground.totals(tile, np.zeros(tile[2:], np.uint8), 1)[0] for tile in grid.window.tiles(1024, 1024)
        )
        pixels, area = np.sum([own[:2] for code, own in strata.items() if code != left_out], axis=0)
        strata[left_out] = Stratum(grid.window.size - int(pixels), float(whole - area), left_out)
    return replace(frame, strata=strata)


def _on_grid(
    paths: Sequence[Path], grid: Grid, options: LabelOptions, progress: Progress = no_progress
) -> LabelSet:
    sets = read_label_files(paths, grid, options, progress)
    if sets[-1].pixels is None:
        raise QuadratError(
            "{path} gives no positions, so it cannot be laid on a map. Use labels with coordinates.",
            path=", ".join(map(str, paths)),
        )
    return sets[0]


def _keep_plain_class_0(class_map: ClassMap, request: AssessmentRequest) -> None:
    """Where "background" answers a question about sparse reference labels, it says nothing of the map."""
    with suppress(ZeroInDoubt):
        class_map.read_zero_as(None)
    options = replace(request.options, background=AsLabels(class_map.zero_share))
    rasters = [path for path in request.references if format_of(label_file(path)) is Format.RASTER]
    if not (class_map.zero_share and any(is_zero_in_doubt(path, options) for path in rasters)):
        class_map.read_zero_as(False)


def _training_labels(path: Path, grid: Grid, given: LabelOptions) -> LabelSet:
    # Positions are what matters here, so any class field will do.
    options = LabelOptions(
        encoding=given.encoding,
        background=AsLabels(assumed=False),
        label_date=ANY_DATE,
        scratch=given.scratch,
    )
    fields = class_fields(path, options)
    chosen = given.field if given.field in fields else next(iter(fields), None)
    return _on_grid([path], grid, replace(options, field=chosen))
