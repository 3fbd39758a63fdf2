"""How much an imported model may ask for."""

from digitlab.errors import TooLargeError

MAX_PARAMETERS = 20_000_000  # imported or trained: every model answers on every pointer move
MAX_BYTES = 250_000_000  # of any model, unpacked; k-nearest neighbours on all of MNIST takes 190 MB
MAX_MEMORY = 3_000_000_000  # of the process that tries a file
MAX_SECONDS_TO_OPEN = 60  # of processor time, to load a file and answer a few digits
MAX_SECONDS_TO_SCORE = 600  # and then to find its scaling and read the test set
MAX_FILES = 200  # in a folder or a zip
MAX_ZIP_BYTES = 2_000_000_000


def check_weights(count: int) -> None:
    if count > MAX_PARAMETERS:
        raise TooLargeError(f"this network has {count:,} weights; the limit is {MAX_PARAMETERS:,}")


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(f"this model takes {size / 1e6:,.0f} MB; the limit is {MAX_BYTES / 1e6:,.0f} MB")
