"""The oracle role: puts questions into words, and reads what comes back."""

from oracle_bridge.understanding import MAX_CHARACTERS, understand, understand_goal
from tandem.budget import Deadline
from tandem.dialogue import Exchange, Question, QuestionType, Reading
from tandem.roles import Channel

_WORDINGS: dict[QuestionType, str] = {
    "appearance": "What does the {} look like? Which colour?",
    "region": "Which room should I look in for the {}, and near what?",
    "route": "Which way should I go from here to reach the {}?",
    "confirmation": "Is this the {} that you mean?",
}


class OracleBridge:
    """Talks to a person, real or simulated, through any `Channel`."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def understand(self, goal: str) -> Reading:
        return understand_goal(goal)

    def ask(self, question: Question, deadline: Deadline) -> Exchange:
        wording = _WORDINGS[question.type].format(question.category)
        answer = (self._channel.ask(question, wording, deadline) or "").strip()
        # Half of a long answer could say the opposite of the whole, so it is not read at all.
        reading = understand(answer, question.type) if len(answer) <= MAX_CHARACTERS else Reading()
        return Exchange(question, wording, answer[:MAX_CHARACTERS] or None, reading)
