"""Puts the navigator's reasons into words."""

import numpy as np

from tandem.arrays import Array
from tandem.places import Instance, Place
from tandem.vocabulary import ROOMS
from tandem_planner.belief import Belief
from tandem_planner.decisions import Situation
from tandem_planner.pricing import Appraisal
from tandem_planner.tours import Itinerary


def describe(candidate: Instance) -> str:
    """Such as "the red laptop (no. 12)"."""
    colours = [name for name, share in candidate.colours.items() if share > 0.5]
    return f"the {' '.join([*colours, candidate.category])} (no. {candidate.id})"


def describe_place(place: Place, rooms: Array) -> str:
    """What going there is for."""
    if place.unexplored_m2 > place.unsearched_m2:
        return "explore further"
    return (
        f"search the {ROOMS[int(rooms.argmax())]}"
        if rooms.max() > 0.6
        else "search a room more closely"
    )


def why_ask(asking: str, appraisal: Appraisal) -> str:
    """A question's gain and price, in a sentence."""
    return f"{asking} gains {appraisal.gain:.3f}, for a price of {appraisal.price:.3f}."


def why_give_up(belief: Belief, itinerary: Itinerary, situation: Situation) -> str:
    """The reason that no step is worth taking, when no limit is."""
    facts, metres, chances = situation.facts, itinerary.metres[-1, :-1], belief.probabilities[:-1]
    real = [
        n
        for n, candidate in enumerate(belief.candidates)
        if candidate.probability > 0.5 or chances[n] > 0.9
    ]
    if not real:
        return f"It searched all that it could reach, and saw no {facts.category}."
    fitting = [
        n
        for n in real
        if belief.weights[n] > 0.3 * belief.weights.max() and belief.weights[n] > 0.1
    ]
    if not fitting:
        return (
            f"It searched all that it could reach, and no {facts.category} fits what it was told."
        )
    if np.isinf(metres[fitting]).all():
        return f"It cannot get a close view of {describe(belief.candidates[fitting[0]])}."
    cause = (
        "the person gives no answers" if facts.unresponsive else "it has no useful question left"
    )
    return (
        f"It cannot be sure which {facts.category} is meant ({len(fitting)} could be), and {cause}."
    )
