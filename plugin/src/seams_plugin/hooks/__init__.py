"""Hook handlers: read an event, gather state, call a rule, store, answer."""
