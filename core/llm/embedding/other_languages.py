"""Brings the multilingual model in once an install meets a language other than English, and not before."""

import logging
import threading
import time
from contextlib import suppress

from core.config.settings import Settings
from core.llm import converted_models
from core.llm.embedding import multilingual
from core.llm.embedding.multilingual import MultilingualModel

log = logging.getLogger(__name__)

RETRY_AFTER_SECONDS = 300


class OtherLanguages:
    def __init__(self, settings: Settings) -> None:
        self.name = settings.multilingual_model
        self.is_off = self.name.lower() == "none"
        self.problem = ""
        self._folder = converted_models.folder_of(settings, self.name)
        self._mark = settings.home / "multilingual"
        self._is_needed = False
        self._model: MultilingualModel | None = None
        self._next_try = 0.0
        self._lock = threading.Lock()

    @property
    def is_needed(self) -> bool:
        """Whether this install has met another language. The cache cannot tell, as installs share it."""
        return self._is_needed or self._mark.exists()

    def note_need(self) -> None:
        if not self._is_needed:
            self._is_needed = True
            with suppress(OSError):  # Then each process finds out for itself.
                self._mark.touch(mode=0o600)

    def fetch(self) -> str | None:
        """Download and convert the model unless it is here. Return what went wrong, and the remedy."""
        if self.is_off:
            return "BETHINK_MULTILINGUAL_MODEL is none."
        try:
            if not multilingual.is_built(self._folder):
                log.info("embedder.fetching model=%s", self.name)
                multilingual.build(self.name, self._folder)
        except Exception as error:  # The errors of the hub and of the converter share no base class.
            cause = type(error).__name__
            self.problem = (
                f"Could not download {self.name} ({cause}). Check BETHINK_MULTILINGUAL_MODEL and the network."
            )
            return self.problem
        return None if self.loaded() else self.problem

    def loaded(self) -> MultilingualModel | None:
        """Return the model, if it is here."""
        with self._lock:
            if self._model is None and not self.is_off and multilingual.is_built(self._folder):
                try:
                    self._model = multilingual.load(self._folder)
                    self.problem = ""
                except Exception as error:  # Nor do onnxruntime's.
                    cause = type(error).__name__
                    self.problem = f"Could not load {self.name} ({cause}). Delete {self._folder} to fetch it again."
        return self._model

    def obtain(self, *, waits: bool) -> MultilingualModel | None:
        """Return the model. If it is not here, fetch it: in the background, unless the caller `waits`."""
        if self.loaded() is None and not self.is_off and self._may_try():
            if waits:
                self.fetch()
            else:
                threading.Thread(target=self._fetch_and_log, name="multilingual", daemon=True).start()
        return self._model

    def _may_try(self) -> bool:
        with self._lock:
            if time.monotonic() < self._next_try:
                return False
            self._next_try = time.monotonic() + RETRY_AFTER_SECONDS
            return True

    def _fetch_and_log(self) -> None:
        from huggingface_hub.utils.tqdm import disable_progress_bars

        disable_progress_bars()  # They would run through a log, or through what is being typed.
        if problem := self.fetch():
            log.warning("embedder.missing Other languages are searched by words alone for now. %s", problem)
