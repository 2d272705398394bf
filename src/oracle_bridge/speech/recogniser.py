"""Whisper, told what kind of thing to expect."""

import torch
import transformers

from oracle_bridge.speech.sound import RATE_HZ
from tandem.arrays import Array
from tandem.dialogue import Topic
from tandem.vocabulary import COLOURS, EVERYDAY, ROOMS
from tandem_llm.pretrained import choose_device, load

_THINGS = ", ".join(EVERYDAY)
_EXPECTED: dict[Topic, str] = {
    "goal": f"{_THINGS}. Robot, find the laptop. Robot, stop.",
    "appearance": f"Colours: {', '.join(COLOURS)}.",
    "region": f"{_THINGS}. Rooms: {', '.join(ROOMS)}.",
    "route": "Directions: left, right, straight ahead, behind you, through the door.",
    "confirmation": f"Colours: {', '.join(COLOURS)}. Is it the red one, or the blue one?",
}
"""Whisper takes these for the words just before, which steers it to the vocabulary."""
_MOST_TOKENS = 48
_NO_SPEECH = 0.5


class Recogniser:
    """Turns an utterance into text."""

    def __init__(self, name: str) -> None:
        self._model, self._processor = load(
            transformers.AutoModelForSpeechSeq2Seq, name, choose_device("auto")
        )

    @torch.inference_mode()
    def transcribe(self, samples: Array, topic: Topic) -> str:
        """Empty if it is no speech."""
        model, processor = self._model, self._processor
        features = processor(samples, sampling_rate=RATE_HZ, return_tensors="pt").input_features
        heard = model.get_encoder()(features.to(model.device, model.dtype))
        config = model.generation_config
        # Whisper invents words for noise, but says so in its first token if given no prompt.
        start = torch.tensor([[config.decoder_start_token_id]], device=model.device)
        first = model(encoder_outputs=heard, decoder_input_ids=start).logits[0, 0].float()
        no_speech_token = config.no_timestamps_token_id - 1
        if first.softmax(0)[no_speech_token] > _NO_SPEECH:
            return ""
        tokens = model.generate(
            encoder_outputs=heard,
            prompt_ids=processor.get_prompt_ids(_EXPECTED[topic], "pt").to(model.device),
            max_new_tokens=_MOST_TOKENS,
            **({"language": "en"} if config.is_multilingual else {}),
        )
        return str(processor.decode(tokens[0], skip_special_tokens=True)).strip()
