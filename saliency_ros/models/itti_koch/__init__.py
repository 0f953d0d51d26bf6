"""The model of Itti, Koch and Niebur, in the form of Walther and Koch."""

from saliency_ros.models.itti_koch.model import IttiKoch

__all__ = ["IttiKoch"]
