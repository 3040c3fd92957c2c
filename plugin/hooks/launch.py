# The bundle's builder writes this into hooks.json as `python3 -c`. A script would not do:
# Python exits 2 when a script is missing, and to Claude Code 2 means "block the call".
import sys

sys.path.append(sys.argv[1] + "/lib")
try:
    from seams_plugin.entry import main
except Exception as error:
    sys.exit("Seams is off (" + repr(error) + "). Install it again, then restart Claude Code.")
main(sys.argv[1], "claude")
