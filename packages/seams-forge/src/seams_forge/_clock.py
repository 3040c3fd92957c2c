"""The time that pacing and waiting go by. Tests replace these two names."""

import time

now = time.time
sleep = time.sleep
