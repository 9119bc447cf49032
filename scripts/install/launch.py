"""The Python half of launch.sh.

launch.py --probe MODULE...        prints this Python's path and each module's, or fails
launch.py NAME FOLDER ARGUMENT...  runs FOLDER/runner as the command NAME

Unlike `-m runner` with PYTHONPATH, a script keeps the user's own files off Python's path, and ours
off their solver's.
"""

import os
import signal
import sys


def probe(modules: "list[str]") -> int:
    print(sys.executable)
    for name in modules:
        print(__import__(name).__file__)
    return int(sys.version_info < (3, 10))


def run(name: str, folder: str, *arguments: str) -> int:
    # An import may swallow a KeyboardInterrupt or report it as its own fault, so raise none yet.
    usual = signal.getsignal(signal.SIGINT)
    if usual != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])

    sys.argv = [name, *arguments]
    sys.path.insert(0, folder)
    from runner.__main__ import dispatch
    from runner.errors import exit_code_of

    def start() -> int:
        signal.signal(signal.SIGINT, usual)
        return dispatch()

    return exit_code_of(start)


if __name__ == "__main__":
    sys.exit(probe(sys.argv[2:]) if sys.argv[1] == "--probe" else run(*sys.argv[1:]))
