"""SmolLM2 from the Hugging Face hub, rewritten as the GGUF file that llama-server reads."""

import json
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


def _file(name):
    return Path(hf_hub_download(MODEL, name))


def convert(target):
    config = json.loads(_file("config.json").read_text())
    writer = gguf.GGUFWriter(target, "llama")
    _describe(writer, config)
    _add_vocabulary(writer, config)
    _add_tensors(writer, config)
    for write in (writer.write_header_to_file, writer.write_kv_data_to_file, writer.write_tensors_to_file):
        write()
    writer.close()


def _describe(writer, config):
    for key, add in {
        "max_position_embeddings": writer.add_context_length,
        "num_hidden_layers": writer.add_block_count,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
        "rope_theta": writer.add_rope_freq_base,
    }.items():
        add(config[key])


def _add_vocabulary(writer, config):
    tokenizer = json.loads(_file("tokenizer.json").read_text())
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    controls = {added["id"] for added in tokenizer["added_tokens"]}
    ids = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[number] for number in ids])
    writer.add_token_types([gguf.TokenType.CONTROL if number in controls else gguf.TokenType.NORMAL for number in ids])
    gguf.SpecialVocab(_file("tokenizer.json").parent, load_merges=True).add_to_gguf(writer, quiet=True)


def _add_tensors(writer, config):
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    # The hub keeps the two halves of each rotary head apart; llama.cpp wants them interleaved.
    interleaved = np.arange(head_size).reshape(2, -1).T.ravel()
    for name, stored in safetensors.deserialize(_file("model.safetensors").read_bytes()):
        raw = np.frombuffer(stored["data"], np.uint8)
        values = gguf.dequantize(raw, gguf.GGMLQuantizationType[stored["dtype"]]).reshape(stored["shape"])
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            values = values.reshape(-1, head_size, values.shape[1])[:, interleaved].reshape(values.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(f"{names[name.removesuffix('.weight')]}.weight", gguf.quantize(values, kind), raw_dtype=kind)
