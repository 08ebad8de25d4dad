"""The workshop page: a server beside the toy, and in `page/` what it sends to a browser."""
