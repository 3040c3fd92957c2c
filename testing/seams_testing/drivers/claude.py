"""Claude Code, through the driver that its other tests use."""

from seams_testing import host
from seams_testing.drivers.base import Delegate, Driver, Load, Played, Shell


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

        steps = [spelled(step) for _, steps in script for step in steps]
        result = host.run(
            workspace=project, home=self.home, turns=self.prompts(script), steps=steps
        )
        requests = [request.text for request in result.requests if request.lane == host.MAIN]
        return Played([each.text for each in result.tool_results], requests, result.told_user)
