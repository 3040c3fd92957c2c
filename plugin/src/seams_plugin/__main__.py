import sys

from seams_plugin.cli import main

sys.exit(main())
