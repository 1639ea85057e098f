"""Tidewater, an invented ferry booking service.

A booking passes through the modules in this order:

- timetable: when a sailing leaves.
- holds: seats kept aside while someone pays.
- payments: charges and refunds.
- passes: what the gate scans.
- weather: whether the ferry sails at all.
"""
