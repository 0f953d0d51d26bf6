"""Runs cv_bridge calls in an interpreter that has it. Pickles of plain values go in and out."""

import pickle
import sys

import numpy as np
from cv_bridge import CvBridge
from sensor_msgs.msg import Image

FIELDS = ("height", "width", "encoding", "is_bigendian", "step")


def decode(fields, encoding):
    return CvBridge().imgmsg_to_cv2(Image(**fields), encoding).tolist()


def encode(samples, dtype, encoding):
    message = CvBridge().cv2_to_imgmsg(np.array(samples, dtype), encoding)
    return {name: getattr(message, name) for name in FIELDS} | {"data": bytes(message.data)}


def compress(samples):
    message = CvBridge().cv2_to_compressed_imgmsg(np.array(samples, np.uint8), "png")
    return {"format": message.format, "data": bytes(message.data)}


if __name__ == "__main__":
    calls = pickle.load(sys.stdin.buffer)
    pickle.dump([globals()[name](*arguments) for name, *arguments in calls], sys.stdout.buffer)
