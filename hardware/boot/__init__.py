"""The Raspberry Pi's boot files, as text: config.txt and cmdline.txt."""
