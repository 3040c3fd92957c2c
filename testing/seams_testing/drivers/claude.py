"""Claude Code, through the driver that its other tests use."""

from seams_testing import host
from seams_testing.drivers.base import Delegate, Driver, Load, Played, Reviewer, Shell
from seams_testing.scripted_model import SIDE


class Claude(Driver):
    name, config, typed = "claude", ".claude", "/seams:{}"

    def set_up(self):
        self.env = {**host.isolated_env(self.home), **host.loopback_only(self.url), **self.env}

    def play(self, project, script):
        def spelled(step):
            if isinstance(step, list):
                return list(map(spelled, step))
            if isinstance(step, Load):
                return host.skill(f"seams:{step.skill}")
            if isinstance(step, Shell):
                return host.bash(step.command)
            if isinstance(step, Delegate):
                return host.agent(step.brief, step.agent)
            return step if isinstance(step, str) else host.write(project / step.path, step.content)

        steps = [step for _, steps in script for step in steps]
        agents = [step for step in steps if isinstance(step, Reviewer)]
        result = host.run(
            workspace=project,
            home=self.home,
            turns=self.prompts(script),
            steps=spelled([step for step in steps if step not in agents]),
            subagents={agent.task: spelled(agent.steps) for agent in agents},
        )
        requests = [request.text for request in result.requests if request.lane != SIDE]
        return Played([each.text for each in result.tool_results], requests, result.told_user)
