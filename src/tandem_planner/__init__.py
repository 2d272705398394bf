"""The mission loop, the Fact Base, the belief, and the navigators that decide what to do."""
