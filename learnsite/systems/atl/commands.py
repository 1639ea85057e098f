"""The API behind `learnsite capture` and `learnsite review`, re-exported for other packages."""

from learnsite.systems.atl.capture.approval import deferred, settle
from learnsite.systems.atl.capture.batches import Batch, handed_in, pending
from learnsite.systems.atl.capture.capturing import Captured, capture

__all__ = ["Batch", "Captured", "capture", "deferred", "handed_in", "pending", "settle"]
