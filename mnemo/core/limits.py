"""Limits of size. docs/storage.md lists them for users."""

NOTE_CHARS = 20_000
MESSAGE_CHARS = 2_000_000
LABEL_CHARS = 256  # keys, topics, titles, speakers, keywords
CHANNEL_NAME_CHARS = 64
LINE_CHARS = 64_000_000  # one transcript line can hold several base64 images
QUERY_WORDS = 64
RETENTION_DAYS = 36_500
