"""A builder's tools, apart from the toy: setup, doctor, bench and the install."""
