"""From PyTorch to ONNX, and back again for a warm start."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_dynamic, quantize_static
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from training.scenes.noise import Array

TURNED = "_Transposed"
"""What the quantiser adds to the name of a linear layer's weights."""


def export(
    model: nn.Module, inputs: dict[str, Tensor], outputs: Sequence[str], free: Sequence[int], path: Path
) -> None:
    """Write the model as ONNX, with the axes `free` of every input left open."""
    axes = {name: {axis: f"{name}{axis}" for axis in free} for name in inputs}
    torch.onnx.export(
        model.eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=list(outputs),
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    onnx.checker.check_model(path)


def node_names(path: Path) -> list[str]:
    """The steps of an exported model, in order."""
    return [node.name for node in onnx.load(path).graph.node]


def quantise_dino(in_float: Path, path: Path) -> None:
    """Write the model with the weights of DINOv2's blocks in int8."""
    blocks = [name for name in node_names(in_float) if "/blocks" in name]
    # Seven-bit weights cannot overflow the 16-bit sums of processors that have AVX2 but not VNNI.
    quantize_dynamic(
        in_float, path, ["MatMul"], per_channel=True, reduce_range=True, nodes_to_quantize=blocks
    )


class _Examples(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, inputs: Iterator[dict[str, Array]]) -> None:
        self._inputs = inputs

    def get_next(self) -> dict[str, Array] | None:
        return next(self._inputs, None)


def quantise_convolutions(
    in_float: Path, path: Path, examples: Iterator[dict[str, Array]], spared: Sequence[str]
) -> None:
    """Write the model in int8, but for the `spared` nodes. The examples give the range of each layer."""
    quantize_static(
        in_float,
        path,
        _Examples(examples),
        per_channel=True,
        reduce_range=True,
        activation_type=QuantType.QUInt8,
        op_types_to_quantize=["Conv", "Relu", "MaxPool", "Add", "Resize"],
        nodes_to_exclude=list(spared),
        extra_options={"CalibMovingAverage": True},
    )


def fold_batch_norms(model: nn.Module) -> None:
    """Fold each batch norm into the convolution before it, as exporting does."""
    for parent in list(model.eval().modules()):
        for (name, layer), (norm_name, norm) in pairwise(list(parent.named_children())):
            if isinstance(layer, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(
                    parent, name, fuse_conv_bn_eval(layer, norm).requires_grad_(layer.weight.requires_grad)
                )
                setattr(parent, norm_name, nn.Identity())


def _constants(graph: onnx.GraphProto) -> dict[str, Tensor]:
    """Every stored tensor by the name that the layers know it by, as floats."""
    values = {stored.name: torch.tensor(to_array(stored)) for stored in graph.initializer}
    values |= {name.removesuffix(TURNED): value.T for name, value in values.items() if name.endswith(TURNED)}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in values:
            whole, scale, zero = (values[name].float() for name in node.input)
            rows = (-1, *[1] * (whole.ndim - 1))
            values[node.output[0]] = (whole - zero.reshape(rows)) * scale.reshape(rows)
        elif node.op_type == "Identity" and node.input[0] in values:
            values[node.output[0]] = values[node.input[0]]
    return values


def _module_name(node_name: str) -> str:
    """/stem/stem.4/stem.4.0/conv1/Conv is the module stem.4.0.conv1: a numbered scope repeats its list's."""
    scopes = node_name.split("/")[1:-1]
    return ".".join(scope for scope, inner in pairwise([*scopes, ""]) if not inner.startswith(f"{scope}."))


def load_onnx(model: nn.Module, path: Path) -> None:
    """Give the model an exported file's weights, with batch norms folded. Other layers keep theirs."""
    fold_batch_norms(model)
    graph = onnx.load(path).graph
    values = _constants(graph)
    state = {name: values[name] for name in model.state_dict() if name in values}
    for node in graph.node:
        if node.op_type in ("Conv", "Gemm"):
            for kind, name in zip(("weight", "bias"), node.input[1:], strict=True):
                state[f"{_module_name(node.name)}.{kind}"] = values[name]
    # A file may also hold a frozen part that is never trained, such as DINOv2 before its digest.
    own = {name: value for name, value in state.items() if hasattr(model, name.partition(".")[0])}
    if strays := model.load_state_dict(own or state, strict=False).unexpected_keys:
        raise ValueError(f"{path} is another network: it has {', '.join(strays)}.")
