"""Where files live, reading text as people save it, and writing it safely."""
