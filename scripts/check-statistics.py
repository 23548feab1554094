"""Checks the intervals and the paired test of `spanlet evaluate` against SciPy's.

    python scripts/check-statistics.py MODEL BASELINE DATA

It takes only the models' predictions from Spanlet, and counts, scores and resamples by itself. It exits 1 if a figure is
further from SciPy's than the chance in resampling explains.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import stats

ROUNDS = 5000
RANDOM = np.random.default_rng(1)


def spanlet(*args):
    command = ["node", Path(__file__).parent.parent / "bin/spanlet.js", *args]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True).stdout


def records(text):
    return [json.loads(line) for line in text.split("\n") if line]


def counts_of(gold, answers, labels):
    """[texts, labels, 3]: hits, misses and spurious answers. All spans count under one label."""
    counts = np.zeros((len(gold), len(labels), 3))
    for i, (record, answer) in enumerate(zip(gold, answers, strict=True)):
        if "entities" in answer:
            wanted = {tuple(span) for span in record["label"]}
            given = {(one["start"], one["end"], one["label"]) for one in answer["entities"]}
        else:
            wanted, given = {record["label"]}, {answer["label"]}
        for outcome, items in enumerate([wanted & given, wanted - given, given - wanted]):
            for item in items:
                counts[i, labels.get(item, 0), outcome] += 1
    return counts


def scores_of(counts, is_tagger):
    hit, missed, spurious = counts.sum(0).T
    seen = hit + missed + spurious > 0
    f1 = 2 * hit[seen] / (2 * hit + missed + spurious)[seen]
    recall = hit.sum() / (hit + missed).sum()
    if is_tagger:
        return {"f1": f1[0], "precision": hit.sum() / (hit + spurious).sum(), "recall": recall}
    return {"accuracy": recall, "f1": np.average(f1, weights=(hit + missed)[seen]), "macroF1": f1.mean()}


def by_document(counts, gold):
    documents = np.unique([record["document_id"] for record in gold], return_inverse=True)[1]
    summed = np.zeros((documents.max() + 1, *counts.shape[1:]))
    np.add.at(summed, documents, counts)
    return summed


def main(model, baseline, data):
    with tempfile.TemporaryDirectory() as folder:
        # Of the commands that write JSON Lines, `split` is the one that keeps tokens and documents.
        spanlet("split", data, "--out", folder, "--to", "jsonl", "--dev", "0", "--test", "0.5")
        path = Path(folder, "test.jsonl")
        gold = records(path.read_text())
        answers = [records(spanlet("predict", name, path)) for name in (model, baseline)]
        found = json.loads(spanlet("evaluate", model, path, "--baseline", baseline, "--json"))

    is_tagger = "entities" in answers[0][0]
    names = {None} if is_tagger else {one["label"] for side in [gold, *answers] for one in side}
    labels = {name: i for i, name in enumerate(sorted(names))}
    sides = [counts_of(gold, side, labels) for side in answers]
    if found["resampled"]["unit"] == "document":
        sides = [by_document(side, gold) for side in sides]
    units = np.arange(len(sides[0]))
    # The model's units, and then the baseline's, so that SciPy can swap them by their numbers.
    both = np.concatenate(sides)
    keys = list(scores_of(sides[0], is_tagger))
    values = lambda drawn: np.array(list(scores_of(both[drawn], is_tagger).values()))
    changes = lambda ours, theirs: values(ours) - values(theirs)
    pair = (units, units + len(units))
    options = {"n_resamples": ROUNDS, "vectorized": False, "rng": RANDOM}
    own = stats.bootstrap(pair[:1], values, method="percentile", **options).confidence_interval
    paired = stats.bootstrap(pair, changes, paired=True, method="percentile", **options).confidence_interval

    rows = []

    def compare_ends(name, ours, low, high, slack=0.05):
        for end, theirs in [("low", low), ("high", high)]:
            rows.append((f"{name}, {end}", ours[end], theirs, slack * (high - low) + 1e-9))

    for i, key in enumerate(keys):
        rows.append((key, found[key], values(units)[i], 1e-9))
        if key == "accuracy" and found["resampled"]["unit"] == "text":
            right = int(sides[0][:, :, 0].sum())
            compare_ends(key, found["intervals"][key], *stats.binomtest(right, len(units)).proportion_ci(method="wilson"), 0)
        else:
            compare_ends(key, found["intervals"][key], own.low[i], own.high[i])
        compare_ends(f"change in {key}", found["baseline"][key], paired.low[i], paired.high[i])
        p = stats.permutation_test(pair, lambda a, b: changes(a, b)[i], permutation_type="samples", **options).pvalue
        rows.append((f"p of {key}", found["baseline"][key]["p"], p, 4 * np.sqrt(p * (2 - p) / ROUNDS) + 1e-3))

    print(f"{len(units)} {found['resampled']['unit']}s\n{'':26}{'Spanlet':>9}{'SciPy':>9}")
    for name, ours, theirs, slack in rows:
        print(f"{name:26}{ours:9.4f}{theirs:9.4f}{'' if abs(ours - theirs) <= slack else '  DIFFERS'}")
    return any(abs(ours - theirs) > slack for _, ours, theirs, slack in rows)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
