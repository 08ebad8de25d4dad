"""What the devices share in `pimaze setup`: the terminal, the files and the test pictures."""
