"""Which step the analyst is in, and so whether the screen may hint at a class."""

from enum import StrEnum

from quadrat.labels import Role
from quadrat.project.documents import View
from quadrat.workflow.session import validating
from quadrat.workflow.session.session import Session


class WorkStep(StrEnum):
    SCENE = "scene"
    LABEL = "label"
    FINISH = "finish"
    VALIDATE = "validate"
    EXPORT = "export"


class StepModel:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.current = WorkStep(session.project.document(View, session.scene_id).step)
        self.is_validating = False
        """The step is Validate, and a sample has been drawn."""
        self.unanswered: list[int] = []
        """The validation sample's open questions, while they are being asked."""

    @property
    def is_blind(self) -> bool:
        """Validation answers are being given, so nothing on screen may hint at a class."""
        return bool(self.unanswered)

    @property
    def hides_map(self) -> bool:
        """Nothing but imagery is drawn."""
        return self.is_blind or self.current is WorkStep.SCENE

    @property
    def takes_answers(self) -> bool:
        return self.is_blind or self.current is WorkStep.LABEL

    @property
    def role(self) -> Role:
        return Role.VALIDATION if self.is_blind else Role.TRAINING

    def refresh(self) -> None:
        """Reads the sample and its answers again."""
        self.is_validating = self.current is WorkStep.VALIDATE and self._session.sample is not None
        self.unanswered = validating.unanswered(self._session) if self.is_validating else []
