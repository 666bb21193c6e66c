"""Write the reference tokens and vectors that internal/meaning is tested against.

They come from Hugging Face's tokenizer and from ONNX Runtime:

    pip install huggingface_hub numpy onnxruntime 'tokenizers<1'
    python scripts/reference_vectors.py > internal/meaning/testdata/reference.jsonl
"""

import json

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

TEXTS = [
    "",
    "Go",
    "Go 1.26.2 fixes a crash in the garbage collector",
    "C++, C# and .NET: what's new in Node.js? (2027) $5 <b>~</b>",
    "Caf\u00e9 na\u00efve \u00c5NGSTR\u00d6M Stra\u00dfe \u2014 \u201cquoted\u201d\u00a0\U0001f680\tnew\u200bline\n",
    "\u6771\u4eac\u3067\u30ac\u30a4\u30c9 \ud55c\uad6d\uc5b4 \u041f\u0440\u0438\u0432\u0435\u0442",
    "x" * 101 + " antidisestablishmentarianism",
    "A long text is cut where the model stops reading. " * 20,
]


def main() -> None:
    """Print one line of JSON for each text."""
    tokenizer = Tokenizer.from_file(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(128)
    model = onnxruntime.InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))
    for text in TEXTS:
        tokens = tokenizer.encode(text).ids
        ids = np.array([tokens])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = model.run(None, inputs)[0][0].mean(axis=0)
        vector = [round(float(x), 5) for x in mean / np.linalg.norm(mean)]
        print(json.dumps({"text": text, "tokens": tokens, "vector": vector}, separators=(",", ":")))


if __name__ == "__main__":
    main()
