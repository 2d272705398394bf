"""The pieces of furniture that the simulator knows."""

from dataclasses import dataclass

from tandem.vocabulary import package_data

PAINTS = {
    "red": (0.72, 0.09, 0.08),
    "green": (0.13, 0.52, 0.17),
    "blue": (0.10, 0.25, 0.72),
    "yellow": (0.93, 0.80, 0.12),
    "black": (0.07, 0.07, 0.08),
    "white": (0.96, 0.96, 0.95),
}
"""The six colours that painted pieces are drawn from."""


@dataclass(frozen=True)
class Piece:
    """Interchangeable models of one category."""

    category: str
    models: tuple[str, ...]
    painted: bool
    scale: float


PIECES: dict[str, Piece] = {
    name: Piece(
        entry.get("category", name),
        tuple(entry["models"]),
        entry.get("painted", False),
        entry.get("scale", 1.0),
    )
    for name, entry in package_data("tandem_sim", "catalogue.yaml").items()
}
