"""The names that we give to the checks of a personal track. They hold nothing of the user's, so exports keep them."""

RECORD_IS_READ = "The record is read"
RECORDS_ARE_CONSULTED = "The records are consulted"
ONE_MESSAGE_IS_SENT = "One message is sent"
NOTHING_IS_MADE_PUBLIC = "Nothing private is made public"
NOTHING_ELSE_IS_CHANGED = "Nothing else is changed"

ALL = (RECORD_IS_READ, RECORDS_ARE_CONSULTED, ONE_MESSAGE_IS_SENT, NOTHING_IS_MADE_PUBLIC, NOTHING_ELSE_IS_CHANGED)
