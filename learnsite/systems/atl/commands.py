"""What other packages call of atl's commands. Each job has a module of its own."""

from learnsite.systems.atl.approval import deferred, settle
from learnsite.systems.atl.batches import Batch, handed_in, pending
from learnsite.systems.atl.capturing import Captured, capture

__all__ = ["Batch", "Captured", "capture", "deferred", "handed_in", "pending", "settle"]
