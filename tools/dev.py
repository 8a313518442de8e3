"""usage: ./dev build [targets]   build the VM into build/jdk, and any other CMake targets, such as unit_tests"""

import sys

from build import build

if __name__ == "__main__":
    if sys.argv[1:2] != ["build"]:
        sys.exit(__doc__)
    build(*sys.argv[2:])
