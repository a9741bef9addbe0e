"""Rebuilds the shipped networks. Needs the `train` extra; nothing else imports it.

Ultralytics probes DNS, reports usage and installs packages unless told otherwise before its
first import, so that is done here. The one download is of the detector's backbone, by timm.
"""

import os

os.environ["YOLO_OFFLINE"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["YOLO_AUTOINSTALL"] = "false"
os.environ["YOLO_VERBOSE"] = "false"
os.environ.setdefault("OMP_NUM_THREADS", str(os.cpu_count() or 1))  # Ultralytics would make it one
