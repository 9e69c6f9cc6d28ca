"""The nightly tidying of notes: duplicates are merged, changed facts replaced, and stale ones retired."""
