"""Access to models."""

import os

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
