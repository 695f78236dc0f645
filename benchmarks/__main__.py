"""Time knnlab and its peers on the same work, check that they agree, and print Markdown tables."""

import argparse
import os
import platform
import sys
import warnings
from importlib.metadata import version

from benchmarks import awkward, explorers, features, grading, numeric, own_data, smoothing, words

SUITES = {
    suite.__name__: suite
    for suite in (
        *(explorers.explorers, numeric.sweeping, numeric.predicting, numeric.varying),
        *(numeric.sparse, numeric.vectors, numeric.multiplying, words.symbols, words.agreeing),
        *(awkward.awkward, words.editing, smoothing.smoothing, features.growing),
        *(features.features, features.starting, own_data.own_data, grading.grading),
    )
}


def main() -> None:
    listing = "\n".join(f"  {name:12}{suite.__doc__}" for name, suite in SUITES.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog=f"suites:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all of them")
    chosen = parser.parse_args().suites or list(SUITES)
    if unknown := [name for name in chosen if name not in SUITES]:
        parser.error(f"there is no suite {unknown[0]!r}. Choose from {', '.join(SUITES)}.")

    warnings.simplefilter("ignore", FutureWarning)
    libraries = ("numpy", "scipy", "pandas", "scikit-learn", "statsmodels", "matplotlib")
    print(
        f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}, ", end=""
    )
    print(", ".join(f"{name} {version(name)}" for name in libraries))
    for name in chosen:
        try:
            SUITES[name]()
        except FileNotFoundError as missing:
            print(f"\nSkipped {name}: {missing}", file=sys.stderr)


if __name__ == "__main__":
    main()
