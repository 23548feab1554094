"""Writes PyTorch's states and gradients for compare.ts: gradients.py MODEL_FOLDER OUT_FOLDER < sequences.json"""

import json
import shutil
import sys

import torch
from safetensors.torch import save_file
from transformers import AutoModel

source, out = sys.argv[1:]
model = AutoModel.from_pretrained(source, add_pooling_layer=False).eval()
rows = [torch.tensor(ids) for ids in json.load(sys.stdin)]
ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=model.config.pad_token_id)
mask = ids != model.config.pad_token_id
states = model(input_ids=ids, attention_mask=mask).last_hidden_state[mask]
(states.flatten() * torch.arange(states.numel(), dtype=torch.float64).sin().float()).sum().backward()

# The gradients are saved as a model, so that they are read into the same layout as the weights.
gradients = {name: parameter.grad for name, parameter in model.named_parameters()}
# That reading adds the first token type to each position, whose gradient holds it already.
gradients["embeddings.token_type_embeddings.weight"].zero_()
shutil.copytree(source, out, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.safetensors"))
save_file({**gradients, "states": states.detach().contiguous()}, f"{out}/model.safetensors")
