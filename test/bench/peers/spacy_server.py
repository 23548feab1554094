"""spaCy's NER behind FastAPI and uvicorn, in one process, on the loopback address."""

import socket
import sys
import threading
import time

import spacy
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel
from serve import serve

nlp = spacy.load(sys.argv[1])
app = FastAPI()


class Body(BaseModel):
    text: str


@app.post("/v1/models/{name}")
async def predict(name: str, body: Body):
    found = nlp(body.text).ents
    entities = [{"text": one.text, "label": one.label_, "start": one.start_char, "end": one.end_char} for one in found]
    return {"model": name, "entities": entities}


def listen():
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_keep_alive=3600))
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    return listener.getsockname()[1]


def tokenize(texts):
    return sum(len(nlp.make_doc(text)) for text in texts)


def used():
    return 1000 * time.process_time()


serve(listen, tokenize, used)
