"""`python -m knnlab` is the `knnlab` command."""

import sys

from .cli import main

sys.exit(main())
