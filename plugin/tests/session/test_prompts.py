import pytest

from seams_plugin.hosts.claude_code import read_prompt
from seams_plugin.session.go_aheads import is_new_request

GO_AHEADS = [
    *["yes", "Yes.", "YES!!!", "y", "ok, go ahead", "continue", "  continue\n", "yes please"],
    *["option 2", "Option B.", "b", "B)", "2", "#2", "the second one", "ok, option 2 please"],
    *[
        "👍",
        "👍🏽",
        "👍 go",
        ":+1:",
        "✅",
        "let's go",
        "Let’s do it",
        "sounds good, thanks",
        "LGTM",
    ],
    *["Sounds good to me", "yes, that's correct", "yes, do both", "yes to all"],
    "<ide_opened_file>a.py</ide_opened_file>\n<ide_selection>b\nc</ide_selection>\nyes",
    "<ide_opened_file>a.py</ide_opened_file>",
    *["Sí", "si, adelante", "¡Vale!", "continúa por favor", "opción 2", "de acuerdo"],
    *["sim", "pode continuar", "Tá bom", "opção 2", "vá em frente"],
    *["oui", "D'accord, vas-y", "d’accord", "continuez, s'il vous plaît", "ça marche"],
    *["ja", "Ja, bitte weiter", "mach weiter", "In Ordnung.", "los geht's"],
    *["好的", "好的，继续", "继续吧", "请继续。", "选项2", "可以", "繼續", "ＯＫ"],
    *["はい", "はい、続けてください", "お願いします", "どうぞ", "それでお願いします", "2番"],
    *["네", "네, 계속해 주세요", "좋아요", "진행해줘", "2번"],
    *["да", "Да, продолжай!", "давай", "вперёд", "хорошо, спасибо", "вариант 2"],
]
NEW_REQUESTS = [
    *["yes, and also drop the users table", "ok now delete it", "continue with the billing page"],
    *["no", "no, go on", "don't continue", "not ok", "stop", "👎", "ok 🛑", "", "?", "…", "🙂"],
    *["thanks", "please", "and then", "go fix the login", "a bug", "option 2 but in Rust"],
    *["/continue", "yes " * 30, "404", "yesterday", "b.py", "do it again for the API"],
    *["sí, y borra la tabla", "não", "oui, et supprime la table", "nein", "ja, und lösche alles"],
    *["好的，删除用户表", "不可以", "不行", "はい、テーブルを消して", "いいえ", "아니요", "нет"],
    *["네, 테이블도 삭제해", "да, и удали таблицу"],
]


@pytest.mark.parametrize("prompt", GO_AHEADS)
def test_a_go_ahead(prompt):
    assert not is_new_request(read_prompt(prompt, "p1"))


@pytest.mark.parametrize("prompt", NEW_REQUESTS)
def test_a_new_request(prompt):
    assert is_new_request(read_prompt(prompt, "p1"))


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("<task-notification>\n<task-id>b1</task-id>\n</task-notification>", True),
        ("\n<system-reminder>a</system-reminder>\n<system-reminder>b</system-reminder>", True),
        ("<system-reminder>a</system-reminder><task-notification>b</task-notification>", True),
        ('<agent-message from="builder">Done.</agent-message>', True),
        ("<system-reminder>a</system-reminder>\ndrop the users table", False),
        ("why did I get a <task-notification>?", False),
        ("<task-notifications> is my component; rename it", False),
    ],
)
def test_notices(prompt, expected):
    assert read_prompt(prompt, "p1").is_notice is expected


@pytest.mark.parametrize(
    ("prompt", "names"),
    [
        ("/grill /tdd add /tmp", ["grill", "tdd"]),
        ("/seams:grill\nadd coupons", ["seams:grill"]),
        ("<ide_opened_file>a.py</ide_opened_file> /grill it", ["grill"]),
        (" /grill", []),
        ("please /grill", []),
        ("/", []),
    ],
)
def test_leading_commands(prompt, names):
    assert read_prompt(prompt, "p1").skills == names
