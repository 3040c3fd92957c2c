import json
import random

from seams_gate.policy import Policy
from seams_plugin.hosts.claude_code import read_prompt
from seams_plugin.session.declarations import Declarations
from seams_plugin.session.turn import Turn


def test_a_sessions_state_stays_small_after_ten_thousand_events():
    state = {"declarations": {}, "turn": {}}
    declarations, turn = Declarations(state["declarations"], Policy()), Turn(state["turn"])
    chance = random.Random(1)
    events = {
        lambda n: declarations.agent_started(f"agent-{n}"): 100,
        lambda n: declarations.invoked("seams:implement", f"agent-{n}"): 100,
        lambda n: declarations.invoked("tdd"): 100,
        lambda n: declarations.count_lines(f"/project/src/file-{n}.py", 1): 100,
        lambda n: turn.expect("/project", f"src/file-{n}.py", "0" * 46): 100,
        lambda n: turn.changed("/project", f"src/file-{n}.py", "0" * 46, "1" * 46): 100,
        lambda n: turn.noticed([f"src/file-{n}.py"]): 100,
        lambda n: turn.launched(f"task-{n}"): 100,
        lambda n: declarations.prompted(read_prompt("do the next thing", f"prompt-{n}")): 1,
        lambda n: (turn.take_unattributed(), turn.settle()): 1,
    }
    largest = 0
    for number, event in enumerate(chance.choices(list(events), events.values(), k=10_000)):
        event(number)
        if number % 100 == 0:
            largest = max(largest, len(json.dumps(state)))
    assert 10_000 < largest < 40_000
