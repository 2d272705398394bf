"""The pretrained models behind `pixels`. Importing this needs the `models` extra."""

import os

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
