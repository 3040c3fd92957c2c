import sys

from seams_install._commands import main

sys.exit(main())
