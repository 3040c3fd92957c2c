"""Only `hosts/` and the installer know a host's fields, tools, variables and folders."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FIELDS = """hook_event_name hookSpecificOutput permissionDecision additionalContext systemMessage
tool_response tool_use_id stop_hook_active background_tasks backgroundTaskId
structuredPatch scratchpad_dir transcript_path last_assistant_message agentId expansion_type
PreToolUse PostToolUse PostToolUseFailure SessionStart SessionEnd SubagentStart SubagentStop
UserPromptSubmit UserPromptExpansion PermissionRequest task-notification system-reminder
apply_patch exec_command agent_before_settle""".split()
ANY_HOST = re.compile(
    rf"\b(?:{'|'.join(FIELDS)})\b|\b(?:CLAUDE|OPENCODE|PI)_[A-Z]|mcp__|Skill tool|claude-\{{"
    # Seams' own files in .claude/ serve every host.
    r"""|~/\.claude|\.claude\.json|\.claude/(?!seams|worktrees|\.gitattributes)\w"""
)
TOOLS = re.compile(
    r"""["'](?:Bash|Edit|MultiEdit|NotebookEdit|Monitor|PowerShell|Skill|Explore"""
    r"""|file_path|notebook_path|subagent_type)["']"""
)


def found(pattern):
    sources = [*ROOT.glob("packages/*/src/**/*.py"), *ROOT.glob("plugin/src/**/*.py")]
    return {
        "/".join(path.relative_to(ROOT).parts).partition("/src/")[2]: names
        for path in sources
        if "seams_install" not in path.parts and (names := pattern.findall(path.read_text("utf-8")))
    }


def outside_adapters(files):
    assert "seams_plugin/hosts/claude_code.py" in files
    return {name: hits for name, hits in files.items() if "seams_plugin/hosts/" not in name}


def test_fields_and_folders():
    assert outside_adapters(found(ANY_HOST)) == {}


def test_tool_names_but_for_those_that_decide_documents():
    assert list(outside_adapters(found(TOOLS))) == ["seams_gate/actions.py"]
