"""The pretrained models behind `pixels`. Importing them needs the `models` extra."""
