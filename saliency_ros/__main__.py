"""`python -m saliency_ros` is the `saliency` command."""

import sys

from saliency_ros.cli.main import main

sys.exit(main())
