"""The one place where ONNX Runtime is loaded, so that its telemetry is always off.

By default ONNX Runtime stores a device identifier and reports to Microsoft. Its `Privacy.md` (version 1.32)
says that only `ORT_DISABLE_TELEMETRY=1`, set before it starts, prevents both. An import contract keeps every
other module from importing it, so this holds in the window, the commands, the API and a cluster's workers.
"""

import os
from typing import Any


def inference_session(model: bytes) -> Any:
    """An `onnxruntime.InferenceSession` for a serialised ONNX model, which runs on the calling thread."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    # Older builds for Windows ignore the variable, and have only this switch.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    # Windows differ in size, and a plan of memory would be kept for each.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
