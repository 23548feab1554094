"""For each line of JSON on standard input, a text or a list of tokens, prints the entities that a spaCy model finds."""
import json
import sys

import spacy
from spacy.tokens import Doc

nlp = spacy.load(sys.argv[1], exclude=["lemmatizer"])
# The parser stays, since entities do not cross the sentences that it finds.
nlp.select_pipes(enable=[name for name in nlp.pipe_names if name in ("tok2vec", "parser", "ner")])
inputs = (json.loads(line) for line in sys.stdin)
for doc in nlp.pipe(one if isinstance(one, str) else Doc(nlp.vocab, words=one["tokens"]) for one in inputs):
    print(json.dumps([{"start": span.start_char, "end": span.end_char, "label": span.label_} for span in doc.ents]))
