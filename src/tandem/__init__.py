"""What crosses a boundary between Tandem's roles: values, protocols, errors and vocabulary."""
