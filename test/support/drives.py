from support.inputs import small_frame, write_picture

_SETTINGS = [
    "sr.smooth_frames=3",
    "bms.prior=horizon",
    "bms.exposure=true",
    "blend.base=mix",
    "blend.of=motion:2,coarse",
    "blend.prior=vanishing_point",
    "blend.smooth_frames=2",
    "coarse.base=sr",
    "coarse.size_px=16",
    "coarse.white_balance=true",
]
COMPOSED = ["--models", "motion,sr,bms,blend", *(f"--set={setting}" for setting in _SETTINGS)]


def write_drive(root, count):
    """Two calibrated sequences in the layout of KITTI tracking, whose horizons differ."""
    for sequence, frames, cy in (("0000", count, 40), ("0001", 3, 80)):
        for index in range(frames):
            write_picture(root / "image_02" / sequence / f"{index:06d}.png", small_frame(index)[0])
        boxes = [f"{index} 0 Car 0 0 0 150 50 220 90 1 1 1 0 0 9 0\n" for index in range(frames)]
        for folder, text in (
            ("label_02", "".join(boxes)),
            ("calib", f"P2: 240 0 207 0 0 240 {cy} 0 0 0 1 0\n"),
        ):
            (root / folder).mkdir(exist_ok=True)
            (root / folder / f"{sequence}.txt").write_text(text)
    return root
