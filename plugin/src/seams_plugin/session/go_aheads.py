"""Tells a new request from a go-ahead or a notice of the host's."""

from __future__ import annotations

import re
import unicodedata

TYPE_CHECKING = False
if TYPE_CHECKING:
    from seams_plugin.session.events import Prompted

_LONGEST_GO_AHEAD = 80

_ASSENT = """
y|ya|yes|yeah|yea|yep|yup|sure|sure thing|ok|okay|k|kk|alright|all right|right|fine|good|great|cool
perfect|correct|exactly|agreed|agree|i agree|approved|approve|confirmed|confirm|absolutely
of course|go|go ahead|go on|go for it|carry on|keep going|continue|proceed|resume|do it|do that
do so|just do it|please do|lets go|lets do it|lets do that|sounds good|sounds great|looks good
looks good to me|lgtm|sgtm|that works|works for me|thats right|thats fine|makes sense|try again
retry|go with that|as recommended|recommended|your call|sounds good to me|fine by me|fine with me
thats correct|thats good|do both|do all|do them|yes to all|yes to both|both|all good|all of them
make it so|please proceed|keep at it|no problem|why not|go go|got it|affirmative
si|vale|dale|claro|de acuerdo|adelante|continua|continuar|sigue|procede|hazlo|perfecto|esta bien
bueno|venga|listo|correcto
sim|pode|pode ser|pode seguir|pode continuar|pode fazer|prossiga|siga|segue|va em frente
vai em frente|siga em frente|vai|beleza|certo|isso|perfeito|ta bom|esta bom|tudo bem|de acordo
oui|ouais|daccord|vas y|allez y|allons y|continuez|continuer|cest bon|ca marche|parfait|bien sur
fais le|tres bien|entendu
ja|jawohl|genau|gut|klar|alles klar|weiter|mach weiter|mach das|weitermachen|fortfahren|fahre fort
einverstanden|in ordnung|passt|los|leg los|los gehts|gerne|perfekt
да|ага|угу|ок|окей|хорошо|ладно|давай|давайте|продолжай|продолжайте|продолжить|дальше|вперед
делай|действуй|поехали|согласен|согласна|конечно|отлично|верно
好|好的|好啊|是|是的|对|對|对的|對的|行|可以|嗯|继续|繼續|同意|没问题|沒問題|开始|開始|确认|確認|就这样
はい|うん|ええ|了解|了解しました|オーケー|オッケー|続けて|続行|進めて|どうぞ|いいよ|いいです|いいですよ
お願い|お願いします|おねがいします|よろしく|大丈夫|やって
네|예|응|그래|그래요|좋아|좋아요|좋습니다|계속|계속해|계속하세요|진행|진행해|진행하세요|오케이|알겠습니다|ㅇㅇ|ㅇㅋ
"""
# Words that may stand beside an assent, and are none on their own.
_COURTESY = """
please|pls|thanks|thank you|thx|and|then|now|so|with|it|por favor|gracias|obrigado|obrigada
sil te plait|sil vous plait|merci|bitte|danke|пожалуйста|спасибо|请|請|吧|了|谢谢|謝謝
ください|下さい|です|で|それで|주세요|줘|요|해|으로|로
"""
_CHOICE = re.compile(
    r"(?<![a-z0-9а-я])(?:(?:option|opcion|opcao|variante|choice|number|вариант|选项|選項|方案|选|選"
    r"|オプション|옵션) ?)?(?:\d{1,2}|[a-f]|(?:the )?(?:first|second|third|last)(?: one| option)?)"
    r"(?:번|番)?(?![a-z0-9а-я])"
)
_APPROVING_EMOJI = "👍👌✅✔☑🆗🚀💯"
_REFUSING_EMOJI = "👎❌🛑⛔🚫✋"


def is_new_request(prompt: Prompted) -> bool:
    return not prompt.is_notice and (bool(prompt.skills) or not is_go_ahead(prompt.text))


def is_go_ahead(prompt: str) -> bool:
    """Whether a prompt is made of nothing but assent, courtesy and the choice of an option."""
    if len(prompt) > _LONGEST_GO_AHEAD:
        return False
    if any(emoji in prompt for emoji in _REFUSING_EMOJI):
        return False
    approved = "".join(" ok " if c in _APPROVING_EMOJI else c for c in prompt)
    text = _CHOICE.sub(" ok ", _plain(approved.replace(":+1:", "ok").replace(":thumbsup:", "ok")))
    words = _units(text)
    assent, courtesy = _phrases(_ASSENT), _phrases(_COURTESY)
    # For each position that whole phrases can reach: whether one of them was an assent.
    reached = {0: False}
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1) if start in reached else ():
            phrase = words[start:end]
            if phrase in assent or phrase in courtesy:
                reached[end] = reached.get(end, False) or reached[start] or phrase in assent
    return reached.get(len(words), False)


def _plain(text: str) -> str:
    """Lower case, without Latin or Cyrillic accents, apostrophes or punctuation."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(c for c in decomposed if not "\u0300" <= c <= "\u036f" and c not in "'’")
    return "".join(c if c.isalnum() else " " for c in unicodedata.normalize("NFKC", bare))


def _units(text: str) -> tuple[str, ...]:
    """Words; and single characters in the scripts that set no spaces between them."""
    return tuple("".join(f" {c} " if c >= "\u1100" else c for c in text).split())


def _phrases(table: str) -> set[tuple[str, ...]]:
    phrases = table.strip().replace("\n", "|").split("|")
    return {_units(phrase if phrase.isascii() else _plain(phrase)) for phrase in phrases}
