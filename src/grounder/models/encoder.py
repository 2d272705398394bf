"""An image-text model, such as SigLIP 2, that chooses among captions for a picture."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers
from scipy.special import softmax

from grounder.models.batches import as_batch
from tandem.arrays import Array
from tandem_llm.pretrained import load


class Encoder:
    """Embeds pictures and captions in one space. Each caption is encoded once."""

    def __init__(self, name: str, device: torch.device) -> None:
        self._model, self._processor = load(transformers.AutoModel, name, device)
        self._scale = float(self._model.logit_scale.detach().exp())
        self._captions: dict[str, Array] = {}

    @torch.inference_mode()
    def embed(self, images: list[Array]) -> Array:
        """(n, d) unit vectors for RGB images."""
        side = self._model.config.vision_config.image_size
        batch = as_batch(images, (side, side), self._processor, self._model)
        return _unit(self._model.get_image_features(pixel_values=batch).pooler_output)

    def choose(self, embedding: Array, captions: Sequence[str], temperature: float = 1.0) -> Array:
        """A probability for each caption."""
        return np.asarray(softmax(self.captions(captions) @ embedding * self._scale / temperature))

    def captions(self, captions: Sequence[str]) -> Array:
        """(n, d) unit vectors for texts."""
        self._encode([caption for caption in captions if caption not in self._captions])
        return np.array([self._captions[caption] for caption in captions])

    @torch.inference_mode()
    def _encode(self, captions: list[str]) -> None:
        if not captions:
            return
        # SigLIP was trained on text padded to its full length, and scores any other wrongly.
        length = self._model.config.text_config.max_position_embeddings
        tokens = self._processor.tokenizer(
            captions, padding="max_length", max_length=length, truncation=True, return_tensors="pt"
        )
        encoded = self._model.get_text_features(
            input_ids=tokens["input_ids"].to(self._model.device)
        )
        self._captions.update(zip(captions, _unit(encoded.pooler_output), strict=True))


def _unit(vectors: torch.Tensor) -> Array:
    return torch.nn.functional.normalize(vectors.float(), dim=-1).cpu().numpy()
