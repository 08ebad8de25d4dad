"""What the loop runs: the App protocol, and what goes into an app and comes out of it."""
