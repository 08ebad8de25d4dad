"""The toy as a systemd service: talking to systemd, installing and removing."""
