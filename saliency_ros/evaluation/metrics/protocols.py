"""The three rules in which the study's text and its printed numbers differ."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StudyProtocol:
    """One reading of Maldonado and Giefer (2021)."""

    name: str
    rounds_gradients: bool  # each Sobel magnitude is rounded before the energy is summed
    salient_share: float  # an instance is salient when more than this share of its pixels is
    drops_grouped_classes: bool  # a class is not counted in a frame where it also has a group region


TEXT = StudyProtocol("text", rounds_gradients=False, salient_share=0.5, drops_grouped_classes=False)
PRINTED = StudyProtocol("printed", rounds_gradients=True, salient_share=0.75, drops_grouped_classes=True)

PROTOCOLS = {protocol.name: protocol for protocol in (TEXT, PRINTED)}
