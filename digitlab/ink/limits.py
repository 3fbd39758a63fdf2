"""The largest picture that is read. Apart from the decoder, which is slow to import."""

MAX_PICTURE_BYTES = 25_000_000
MAX_PIXELS = 64_500_000  # a phone's "64 megapixels" are up to 9280×6944
MAX_PAGES = 10_000
