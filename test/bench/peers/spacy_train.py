"""`spacy train` with the default NER config. FOLDER holds train.json and dev.json, and gets the model and log.jsonl."""

import json
import sys
import time
from pathlib import Path

import spacy
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin

folder = Path(sys.argv[1])


@spacy.registry.loggers("cpu_time")
def cpu_time():
    log = (folder / "log.jsonl").open("w")

    def step(info):
        if info:
            print(json.dumps({"seconds": time.process_time(), "f1": info["score"]}), file=log, flush=True)

    return lambda *_: (step, log.close)


vocab = spacy.blank("en").vocab
for part in "train", "dev":
    sentences = json.loads((folder / f"{part}.json").read_text())
    DocBin(docs=(Doc(vocab, one["tokens"], ents=one["tags"]) for one in sentences)).to_disk(folder / f"{part}.spacy")

config = init_config(lang="en", pipeline=["ner"], optimize="efficiency")
config["training"]["logger"] = {"@loggers": "cpu_time"}
for part in "train", "dev":
    config["paths"][part] = str(folder / f"{part}.spacy")
    # It learns from, and is scored on, the corpus's own tokens, as Spanlet is.
    config["corpora"][part]["gold_preproc"] = True
config.to_disk(folder / "config.cfg")
train(folder / "config.cfg", folder)
