"""The oracle role: puts questions into words, and reads what comes back."""

from collections.abc import Callable, Mapping

from oracle_bridge.goals import understand_goals
from oracle_bridge.places import Disguise
from oracle_bridge.understanding import MAX_CHARACTERS, is_plain, understand, understand_consent
from tandem.budget import Deadline
from tandem.dialogue import Exchange, Goal, Question, QuestionType, Reading
from tandem.roles import Channel

_WORDINGS: dict[QuestionType, str] = {
    "appearance": "What does the {} look like? Which colour?",
    "region": "Which room should I look in for the {}, and near what?",
    "route": "Which way should I go from here to reach the {}?",
    "confirmation": "Is this the {} that you mean?",
}


class OracleBridge:
    """Talks to a person, real or simulated, through any `Channel`."""

    def __init__(self, channel: Channel, places: Callable[[], Mapping[str, bool]] = dict) -> None:
        """`places` gives the operator's names, each with whether the robot knows where it is."""
        self._channel, self._places = channel, places

    def understand(self, request: str) -> list[Goal]:
        return understand_goals(request, self._places())

    def ask(self, question: Question, deadline: Deadline) -> Exchange:
        wording = question.text or _WORDINGS[question.type].format(question.category)
        answer = (self._channel.ask(question, wording, deadline) or "").strip()
        # Half of a long answer could say the opposite of the whole, so it is not read at all.
        disguise = Disguise(answer[: MAX_CHARACTERS + 1], self._places())
        if max(len(answer), len(disguise.text)) > MAX_CHARACTERS:
            return Exchange(question, wording, answer[:MAX_CHARACTERS], Reading())
        text = disguise.text
        said = understand_consent(text) if question.proposal else understand(text, question.type)
        reading = disguise.reading(said)
        return Exchange(question, wording, answer or None, reading, is_plain(disguise.text))
