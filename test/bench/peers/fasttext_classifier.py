import json
import sys

import fasttext
from serve import serve

# Ten dimensions and word pairs, as in fastText's paper on classification. Small data needs more epochs and a higher rate.
model = fasttext.train_supervised(sys.argv[1], dim=10, wordNgrams=2, thread=1, verbose=0, **json.loads(sys.argv[2]))


def classify(texts):
    return [labels[0].removeprefix("__label__") for labels in model.predict([text.replace("\n", " ") for text in texts])[0]]


serve(classify)
