"""How a detector is run. Each setting is a flag of `saliency detect`, so this imports nothing heavy."""

from saliency_ros.settings import Setting

SCORE_FLOOR = Setting(0.03, "The detector's boxes count from this score.", limits=(0, 1))
SUPPRESSION = Setting(
    0.55, "Of two boxes of a category that overlap by more, the surer stays; 1 keeps both.", limits=(0, 1)
)
THREADS = Setting(1, "Threads on which ONNX Runtime runs the detector.", limits=(1, 1024))
