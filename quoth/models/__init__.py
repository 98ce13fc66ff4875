"""The encoders on ONNX Runtime, and the seam to a chat model."""
