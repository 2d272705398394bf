"""What crosses a boundary between Tandem's roles: values, protocols, errors and vocabulary."""

import os

# PyTorch reads this as it loads. Its threads would otherwise spin while they wait for each other,
# which makes the models three times slower whenever another process wants a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
