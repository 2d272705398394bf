"""The `tandem` command. Commands import their work late, so that `--help` is instant."""
