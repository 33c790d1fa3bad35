import time

# Only a hang takes this long, even on a busy machine.
PATIENCE_SECONDS = 120


def eventually(look):
    """The first truthy answer of `look`."""
    deadline, pause = time.monotonic() + PATIENCE_SECONDS, 0.005
    while not (answer := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause := min(pause * 1.3, 0.1))
    return answer
