"""The only package that knows Peewee and SQL. Frozen dataclasses and ids leave it."""
