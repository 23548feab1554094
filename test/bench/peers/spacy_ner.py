import sys

import spacy
from serve import serve
from spacy.tokens import Doc

nlp = spacy.load(sys.argv[1])


def entities(doc):
    return [(span.start_char, span.end_char, span.label_) for span in doc.ents]


def tokenize(texts):
    return sum(len(nlp.make_doc(text)) for text in texts)


def each(texts):
    return sum(len(entities(nlp(text))) for text in texts)


def batched(texts, size):
    return sum(len(entities(doc)) for doc in nlp.pipe(texts, batch_size=size))


def tag(sentences):
    docs = nlp.pipe(Doc(nlp.vocab, words) for words in sentences)
    return [[dict(zip(("start", "end", "label"), entity)) for entity in entities(doc)] for doc in docs]


serve(tokenize, each, batched, tag)
