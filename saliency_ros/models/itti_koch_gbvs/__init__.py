"""The model of Itti, Koch and Niebur, in the simplified form that Harel distributes with GBVS."""

from saliency_ros.models.itti_koch_gbvs.model import IttiKochGbvs

__all__ = ["IttiKochGbvs"]
