"""Reads a JSON list of texts, and writes what Presidio finds in each and the seconds of CPU that took."""

import json
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine

# It would otherwise download the list of public suffixes.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

texts = json.load(sys.stdin)
engine = AnalyzerEngine()
for text in texts[:20]:
    engine.analyze(text, language="en")

started = time.process_time()
results = [engine.analyze(text, language="en") for text in texts]
seconds = time.process_time() - started
json.dump({"seconds": seconds, "spans": [[[one.start, one.end] for one in found] for found in results]}, sys.stdout)
