"""The JSON Schemas of learnsite's inputs and of its catalog. A built site publishes them."""

from pathlib import Path

FOLDER = Path(__file__).parent
