"""Present chapters at 1280×720 and name each slide that overflows: `python tests/slides.py DIR [CHAPTER ...]`.

A screenshot of every slide is saved in DIR.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import lab

if __name__ == "__main__":
    course = Path(__file__).parents[1] / "course"
    chapters = list(map(Path, sys.argv[2:])) or sorted([*course.glob("*.ipynb"), *course.glob("toolbox/*.ipynb")])
    too_big = 0
    with tempfile.TemporaryDirectory() as folder, lab.server(Path(folder)) as server, lab.browser() as chromium:
        shutil.copytree(course / "first_tests", Path(folder, "first_tests"))
        for chapter in chapters:
            shutil.copy(chapter, folder)
            page = lab.open_notebook(chromium, server, chapter.name)
            for number, (words, overflows) in enumerate(lab.slides(page), 1):
                page.screenshot(path=Path(sys.argv[1], f"{chapter.stem}-{number:02}.png"))
                if overflows:
                    too_big += 1
                    print(f"{chapter.name}: slide {number} overflows: {words!r}")
            print(f"{chapter.name}: {number} slides")
            page.close()
    sys.exit(too_big > 0)
