"""Tampering with a replay, to show that a referee would notice."""

import pytest


def first(document, kind):
    return next(event for event in document["events"] if event["event"] == kind)


def assert_every_event_is_checked(check, document):
    """None can be dropped, and none slipped in."""
    events = document["events"]
    for place in range(len(events) + 1):
        with pytest.raises(AssertionError, match="earthquake"):
            check(document | {"events": [*events[:place], {"event": "earthquake"}, *events[place:]]})
    for place in range(len(events)):
        with pytest.raises(AssertionError):
            check(document | {"events": events[:place] + events[place + 1 :]})
