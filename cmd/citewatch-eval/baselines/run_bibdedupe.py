"""Groups a set's records with BibDedupe, for `citewatch-eval duplicates SET --score OUT`.

Usage: run_bibdedupe.py SET OUT
"""

import gzip
import json
import sys
from pathlib import Path

import pandas
from bib_dedupe.bib_dedupe import block, cluster, match, prep


def bibtex_name(name):
    """The sets have "Given Family", and BibDedupe expects "Family, Given"."""
    given, _, family = name.rpartition(" ")
    return f"{family}, {given}" if given else family


def bibtex_fields(paper):
    return {
        "ID": paper["id"],
        "ENTRYTYPE": "article",
        "author": " and ".join(bibtex_name(name) for name in paper.get("authors", [])),
        "year": paper.get("date", "")[:4],
        "journal": paper.get("venue", ""),
        "number": paper.get("issue", ""),
        **{field: paper.get(field, "") for field in ("title", "volume", "pages", "abstract", "doi")},
    }


def main(folder, out):
    with gzip.open(folder / "papers.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = pandas.DataFrame(bibtex_fields(json.loads(line)) for line in lines)
    # The pairs that BibDedupe leaves for a person to decide stay apart, since citewatch asks nobody either.
    groups = cluster(match(block(prep(records, cpu=1), cpu=1), cpu=1))
    group_of = {member: group[0] for group in groups for member in group}
    out.write_text("".join(f"{paper}\t{group_of.get(paper, paper)}\n" for paper in records["ID"]))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
