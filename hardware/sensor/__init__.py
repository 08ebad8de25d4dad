"""The tilt sensor: one driver for every chip in `chips`, calibration, and a mock for a PC."""
