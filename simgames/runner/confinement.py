"""On Gradescope everything runs as root. There a student's code gives up root's rights, and with them the tests."""

import os
import sys

NOBODY = 65534  # the user who owns no files


def _keep_libraries_in_reach(opened: dict[str, int]) -> None:
    """Python may be installed where only root can go. A folder that was opened in time can still be entered."""
    shut = {folder: f"/proc/self/fd/{handle}" for folder, handle in opened.items() if not os.access(folder, os.X_OK)}
    packages = [module for module in sys.modules.values() if isinstance(vars(module).get("__path__"), list)]
    for search_path in sys.path, *(package.__path__ for package in packages):
        for index, path in enumerate(search_path):
            if above := [folder for folder in shut if f"{path}/".startswith(f"{folder}/")]:
                search_path[index] = path.replace(above[0], shut[above[0]], 1)


def confine(megabytes: int) -> None:
    """Become a user without rights. Asking for more memory than the container has then fails, and kills nothing."""
    import resource  # Windows has no such module

    resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20, megabytes * 2**20))
    if os.geteuid() == 0:
        opened = {folder: os.open(folder, os.O_RDONLY) for folder in sys.path if os.path.isdir(folder)}
        os.environ["HOME"] = os.getcwd()
        os.chown(".", NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        _keep_libraries_in_reach(opened)
