import json
import sys

import torch
from serve import serve
from torch import nn
from torchcrf import CRF

size = json.loads(sys.argv[1])
torch.set_num_threads(size["threads"])
table = nn.EmbeddingBag(size["features"], size["embedding"], mode="sum", sparse=True)
vectors = torch.randn(size["words"], size["vector"])
lstm = nn.LSTM(size["embedding"] + size["vector"], size["hidden"], size["layers"], bidirectional=True)
head = nn.Linear(2 * size["hidden"], size["tags"])
crf = CRF(size["tags"])
dense = [*lstm.parameters(), *head.parameters(), *crf.parameters()]
optimisers = [torch.optim.AdamW(dense, fused=True), torch.optim.SparseAdam(table.parameters())]
steps = []


def load(batches):
    steps.clear()
    for batch in batches:
        lengths, words, sources, targets, gold = map(torch.tensor, batch)
        places = nn.utils.rnn.pad_sequence(torch.arange(len(words)).split(batch[0]))
        mask = torch.arange(len(places))[:, None] < lengths
        offsets = torch.searchsorted(targets, torch.arange(len(words)))
        steps.append((lengths, words, sources, offsets, places, gold[places], mask))


def train(packed):
    for lengths, words, sources, offsets, places, gold, mask in steps:
        x = nn.functional.dropout(torch.cat([table(sources, offsets), vectors[words]], 1), 0.25)[places]
        if packed:
            x = nn.utils.rnn.pack_padded_sequence(x, lengths, enforce_sorted=False)
        states = lstm(x)[0]
        if packed:
            states = nn.utils.rnn.pad_packed_sequence(states)[0]
        (-crf(head(nn.functional.dropout(states, 0.4)), gold, mask, reduction="token_mean")).backward()
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()


serve(load, train)
