"""PyTorch's side of speed.ts. For each number that it reads, it takes that many steps, and prints their CPU and wall seconds."""

import json
import sys
import time

import torch
from transformers import BertConfig, BertForTokenClassification

given = json.loads(sys.argv[1])
torch.set_num_threads(given["threads"])
config = BertConfig(
    vocab_size=given["vocabulary"],
    hidden_size=given["width"],
    num_hidden_layers=given["layers"],
    num_attention_heads=given["heads"],
    intermediate_size=given["inner"],
    num_labels=given["tags"],
    attention_probs_dropout_prob=0,
)
model = BertForTokenClassification(config).train()
optimiser = torch.optim.AdamW(model.parameters(), 1e-5, fused=True)
size = (given["batchSize"], given["length"])
for line in sys.stdin:
    cpu, wall = time.process_time(), time.perf_counter()
    for _ in range(int(line)):
        model(torch.randint(config.vocab_size, size), labels=torch.randint(config.num_labels, size)).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
    print(json.dumps({"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}), flush=True)
