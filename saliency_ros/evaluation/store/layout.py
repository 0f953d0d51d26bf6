"""The files in a folder of results."""

RESULTS_FORMAT = 2

RUN = "run.json"
DETECT_RECORD = "detect.json"  # marks a folder of `saliency detect` instead
JOURNAL = "progress.jsonl"  # only while a run is unfinished
ADDITION = "adding_models"  # only while models are added: the folder that will replace these files
FRAMES = "frames.csv"
OBJECTS = "objects.csv"
BASELINE_FRAMES = "baseline_frames.csv"
BASELINE_OBJECTS = "baseline_objects.csv"
POSITION = "annotation_position.npz"
PICTURES = "report_pictures"
PICTURE_LIST = f"{PICTURES}/list.csv"
REPORT = "report.html"

# Made from the files above, each as <name>.csv.
TABLES = (
    *("salient_objects", "found", "found_by", "tests", "tukey", "nemenyi"),
    *("means", "differences", "centre_bias", "agreement"),
)

DERIVED_FILES = (REPORT, *(f"{table}.csv" for table in TABLES))
OWN_FILES = (
    *(RUN, JOURNAL, FRAMES, OBJECTS, BASELINE_FRAMES, BASELINE_OBJECTS, POSITION, PICTURES, ADDITION),
    *DERIVED_FILES,
)
