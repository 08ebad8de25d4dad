"""`pimaze doctor`: checks that light nothing and change no file, each with its cure."""
