"""Turning text into vectors, on this machine."""

import os

# Both libraries report usage unless told not to, and read these when they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
