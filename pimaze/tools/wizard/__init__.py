"""The questions of `pimaze setup` and `pimaze calibrate`."""
