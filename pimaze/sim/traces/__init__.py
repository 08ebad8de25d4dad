"""Recordings of the sensor: written by `pimaze record`, and read as people log them."""
