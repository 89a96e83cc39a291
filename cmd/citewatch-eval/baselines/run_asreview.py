"""Ranks each topic's candidates with ASReview's default model, for `citewatch-eval rank SET --score FILE`.

Usage: run_asreview.py SET OUT

The model learns from the topic's seeds, and cannot start without an irrelevant paper. No labels are read:
some random candidates are presumed to be irrelevant, and are then ranked with the rest.
The folder OUT gets a file for each number of them in PRESUMED_IRRELEVANT.
"""

import gzip
import json
import sys
from pathlib import Path

import numpy
import pandas
from asreview import ActiveLearningCycle
from asreview.models.models import get_ai_config

PRESUMED_IRRELEVANT = {"1": 1, "100": 100, "all": None}


def abstract_of(paper):
    """One set has OpenAlex's index of words to their positions in place of the abstract."""
    index = paper.get("abstract_inverted_index", {})
    words = sorted((position, word) for word, positions in index.items() for position in positions)
    return paper.get("abstract") or " ".join(word for _, word in words)


def main(folder, out):
    with gzip.open(folder / "papers.jsonl.gz", "rt", encoding="utf-8") as lines:
        papers = [json.loads(line) for line in lines]
    topics = [json.loads(line) for line in (folder / "topics.jsonl").read_text(encoding="utf-8").splitlines()]
    row_of = {paper["id"]: row for row, paper in enumerate(papers)}

    model = ActiveLearningCycle.from_meta(get_ai_config()["value"])
    model.classifier.set_params(random_state=1)
    features = model.transform(pandas.DataFrame({"title": p.get("title", ""), "abstract": abstract_of(p)} for p in papers))
    random = numpy.random.default_rng(1)
    out.mkdir(parents=True, exist_ok=True)
    for name, count in PRESUMED_IRRELEVANT.items():
        with (out / f"asreview-{name}").open("w") as run:
            for topic in topics:
                candidates = topic.get("candidates") or [paper for paper in row_of if paper not in topic["seeds"]]
                seeds, rows = [row_of[paper] for paper in topic["seeds"]], [row_of[paper] for paper in candidates]
                irrelevant = list(random.permutation(rows)[:count])
                model.fit(features[seeds + irrelevant], numpy.array([1] * len(seeds) + [0] * len(irrelevant)))
                for place, at in enumerate(model.rank(features[rows]), start=1):
                    print(topic["id"], "Q0", candidates[at], place, -place, "asreview", file=run)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
