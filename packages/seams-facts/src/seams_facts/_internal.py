"""What the other Seams packages use of this one. It may change in any release."""

from seams_ledger._internal import lazy_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_facts._candidate import describe_candidate
    from seams_facts._changes import (
        FileChange,
        absorb_earlier_changes,
        committed_content,
        file_changes,
        file_state,
        ignored_paths,
        lines_changed,
        read_start,
        still_changed,
    )
    from seams_facts._checks.commands import checks
    from seams_facts._checks.failures import Failures, junit_reports, read_failures
    from seams_facts._checks.log import log_lines
    from seams_facts._checks.output import could_not_run, telling_lines
    from seams_facts._checks.run import Outcome, newest_bash, run_check
    from seams_facts._checks.vacuous import cannot_fail
    from seams_facts._claude_setup import ClaudeSetup, config_folder
    from seams_facts._command_line import run_command_line, with_directory_option
    from seams_facts._evidence.commands import verify
    from seams_facts._evidence.current import current_evidence
    from seams_facts._evidence.direct import record_direct_check
    from seams_facts._evidence.fingerprint import counts_as_code
    from seams_facts._evidence.litter import is_litter
    from seams_facts._evidence.snapshot import Snapshot, changed_between, take_snapshot
    from seams_facts._findings.commands import findings
    from seams_facts._findings.note import findings_note
    from seams_facts._git import GitError, git_text, resolve_commit, run_git
    from seams_facts._repository import current_repository
    from seams_facts._settings.model import SETTINGS_FILE
    from seams_facts._stages.commands import review, stage
    from seams_facts._upstream import Upstream
    from seams_facts._work.commands import progress, status, ticket, worktree
    from seams_facts._work.facts import repository_facts
    from seams_facts._work.overview import unreadable_work
    from seams_facts._work.resume import resume_note
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_candidate": ("describe_candidate",),
            "_changes": (
                "FileChange",
                "absorb_earlier_changes",
                "committed_content",
                "file_changes",
                "file_state",
                "ignored_paths",
                "lines_changed",
                "read_start",
                "still_changed",
            ),
            "_checks.commands": ("checks",),
            "_checks.failures": ("Failures", "junit_reports", "read_failures"),
            "_checks.log": ("log_lines",),
            "_checks.output": ("could_not_run", "telling_lines"),
            "_checks.run": ("Outcome", "newest_bash", "run_check"),
            "_checks.vacuous": ("cannot_fail",),
            "_claude_setup": ("ClaudeSetup", "config_folder"),
            "_command_line": ("run_command_line", "with_directory_option"),
            "_evidence.commands": ("verify",),
            "_evidence.current": ("current_evidence",),
            "_evidence.direct": ("record_direct_check",),
            "_evidence.fingerprint": ("counts_as_code",),
            "_evidence.litter": ("is_litter",),
            "_evidence.snapshot": ("Snapshot", "changed_between", "take_snapshot"),
            "_findings.commands": ("findings",),
            "_findings.note": ("findings_note",),
            "_git": ("GitError", "git_text", "resolve_commit", "run_git"),
            "_repository": ("current_repository",),
            "_settings.model": ("SETTINGS_FILE",),
            "_stages.commands": ("review", "stage"),
            "_upstream": ("Upstream",),
            "_work.commands": ("progress", "status", "ticket", "worktree"),
            "_work.facts": ("repository_facts",),
            "_work.overview": ("unreadable_work",),
            "_work.resume": ("resume_note",),
        },
    )

__all__ = [
    "SETTINGS_FILE",
    "ClaudeSetup",
    "Failures",
    "FileChange",
    "GitError",
    "Outcome",
    "Snapshot",
    "Upstream",
    "absorb_earlier_changes",
    "cannot_fail",
    "changed_between",
    "checks",
    "committed_content",
    "config_folder",
    "could_not_run",
    "counts_as_code",
    "current_evidence",
    "current_repository",
    "describe_candidate",
    "file_changes",
    "file_state",
    "findings",
    "findings_note",
    "git_text",
    "ignored_paths",
    "is_litter",
    "junit_reports",
    "lines_changed",
    "log_lines",
    "newest_bash",
    "progress",
    "read_failures",
    "read_start",
    "record_direct_check",
    "repository_facts",
    "resolve_commit",
    "resume_note",
    "review",
    "run_check",
    "run_command_line",
    "run_git",
    "stage",
    "status",
    "still_changed",
    "take_snapshot",
    "telling_lines",
    "ticket",
    "unreadable_work",
    "verify",
    "with_directory_option",
    "worktree",
]
