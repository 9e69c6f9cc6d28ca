"""The Textual app. No other package imports Textual."""

import os

# A key takes two or three frames to show. At Textual's 60 a second, that is 50 ms spent waiting; idle frames are free.
os.environ.setdefault("TEXTUAL_FPS", "240")
