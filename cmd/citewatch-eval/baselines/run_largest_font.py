"""Takes the largest text on each PDF's first page for its title, for `citewatch-eval pdf SET --score OUT`.

Usage: run_largest_font.py SET OUT
"""

import statistics
import sys
from pathlib import Path

from pdfminer.high_level import extract_pages
from pdfminer.layout import LTChar, LTTextBox

# Shorter lines are drop capitals and logos.
FEWEST_LETTERS = 4
# Lines whose sizes differ by less than this many points are in one font.
SAME_SIZE = 0.5


def sized_lines(path):
    """Yields the font size and the text of each line on the first page, but for stamps that run up the margin."""
    for box in next(extract_pages(path, maxpages=1)):
        for line in box if isinstance(box, LTTextBox) else []:
            sizes = [c.size for c in line if isinstance(c, LTChar) and c.upright and c.get_text().isalpha()]
            if len(sizes) >= FEWEST_LETTERS:
                yield statistics.median(sizes), " ".join(line.get_text().split())


def title_of(path):
    lines = list(sized_lines(path))
    largest = max((size for size, _ in lines), default=0)
    return " ".join(text for size, text in lines if largest - size < SAME_SIZE)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    files = sorted(Path(sys.argv[1]).glob("*.pdf"))
    Path(sys.argv[2]).write_text("".join(f"{path.name}\t{title_of(path)}\n" for path in files), encoding="utf-8")
