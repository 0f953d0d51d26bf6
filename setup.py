from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup

PACKAGE = "saliency_ros"
MANIFEST = ElementTree.parse("package.xml")
PYSALIENCY = "pysaliency==0.2.22"  # pysaliency_bridge patches this release


def files(pattern):
    return sorted(str(path) for path in Path().glob(pattern))


setup(
    name=PACKAGE,
    version=MANIFEST.findtext("version"),
    description=MANIFEST.findtext("description"),
    license="Apache-2.0 AND CC-BY-NC-SA-3.0",
    license_files=["LICENSE", f"{PACKAGE}/models/learnt/kitti.LICENSE"],
    python_requires=">=3.10",
    packages=find_packages(include=[PACKAGE, f"{PACKAGE}.*"]),
    package_data={PACKAGE: ["py.typed", "models/learnt/kitti.*", "report/templates/*", "ros/*.xml"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
        (f"share/{PACKAGE}/launch", files("launch/*.launch.py")),
        (f"share/{PACKAGE}/config", files("config/*") + files(f"{PACKAGE}/ros/*.xml")),
    ],
    install_requires=[
        "jinja2>=3.0",
        "lz4>=3.1",
        "matplotlib>=3.5",
        # 0.59 mends relocation overflows on aarch64. simd/ uses internals, so raise the cap only once tested.
        "numba>=0.59,<0.69",
        "numpy>=1.22",
        "opencv-python-headless>=4.5",
        "pandas>=1.5",
        "pillow>=9.0",
        "pycocotools>=2.0.8",
        "pyyaml>=5.4",
        "rosbags>=0.11",
        "scipy>=1.8",
        "tqdm>=4.60",
        "zstandard>=0.17",
    ],
    extras_require={
        "dask": ["distributed"],
        "onnx": ["onnxruntime>=1.16"],
        "pysaliency": [PYSALIENCY],
        "test": [
            "distributed",
            "mcap",
            "onnx",
            "onnxruntime",
            PYSALIENCY,
            "pytest>=7",
            "pytest-cov>=7",
            "pytest-xdist>=3.8",
            "scikit-learn",
            "scikit-posthocs",
        ],
    },
    entry_points={
        "console_scripts": [
            "saliency = saliency_ros.cli.main:main",
            "saliency_node = saliency_ros.cli.saliency_node:main",
        ],
    },
    zip_safe=False,
)
