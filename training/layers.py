"""The building blocks that the convolutional networks share."""

import timm
from torch import nn


def conv(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    """Convolution, batch norm and ReLU."""
    layer = nn.Conv2d(inputs, outputs, size, stride, size // 2 * dilation, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def resnet18(pretrained: bool) -> tuple[nn.Sequential, nn.Module]:
    """Its frozen stem, to the end of the first stage, and the whole network, for the later stages."""
    resnet = timm.create_model("resnet18.a1_in1k", pretrained=pretrained)
    stem = [getattr(resnet, name) for name in ("conv1", "bn1", "act1", "maxpool", "layer1")]
    # The first stage stays as photographs made it, which carries over from renders to real cloth.
    return nn.Sequential(*stem).requires_grad_(False), resnet
