"""The learning ledger: days of events, and seven-day aggregates."""

from learnsite.systems.ledger.entries import NAME
from learnsite.systems.ledger.listing import FOLDER
from learnsite.systems.ledger.reading import read

__all__ = ["NAME", "PLACES", "read"]

PLACES = (f"{FOLDER}/",)
