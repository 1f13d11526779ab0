"""The shape of the tables in configs/defaults.toml, which holds their values. Internal."""

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat, PositiveInt


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class DatabaseTuning(Table):
    connections: PositiveInt
    statement_timeout: PositiveFloat
    idle_transaction_timeout: PositiveFloat


class LeaseTuning(Table):
    lifetime: PositiveFloat
    renewal: PositiveFloat


class WorkerTuning(Table):
    turns: PositiveInt
    quick: PositiveInt
    background: PositiveInt
    tick: PositiveFloat
    drain: NonNegativeFloat


class TurnTuning(Table):
    failures: PositiveInt
    starts: PositiveInt
    retry: PositiveFloat
    parked_retry: PositiveFloat
    parked_retry_longest: PositiveFloat
    overtake_after: PositiveFloat
    lane_wait: PositiveFloat
    album_wait: PositiveFloat
    batch: PositiveInt
    longest_message: PositiveInt
    steps: PositiveInt


class ModelTuning(Table):
    connect_timeout: PositiveFloat
    longest_call: PositiveFloat
    output_tokens: PositiveInt
    temperature: NonNegativeFloat
    triage_timeout: PositiveFloat


class MemoryTuning(Table):
    history: PositiveInt
    history_follow_up: PositiveInt
    last_exchange: PositiveInt
    history_step: PositiveInt
    recall: PositiveInt
    excerpt: PositiveInt
    candidates: PositiveInt
    relevance: PositiveFloat
    kept: PositiveInt
    similar: PositiveFloat
    similar_general: PositiveFloat


class ReminderTuning(Table):
    open_per_person: PositiveInt
    longest_text: PositiveInt
    late_after: PositiveFloat
    draft_lifetime: PositiveFloat
    listed: PositiveInt


class DeliveryTuning(Table):
    poll: PositiveFloat
    retry: PositiveFloat
    retry_longest: PositiveFloat
    sends_in_doubt: PositiveInt
    background_chats: PositiveInt
    typing_after: NonNegativeFloat
    typing_every: PositiveFloat
    preview_after: NonNegativeFloat
    preview_every: PositiveFloat
    preview_grace: PositiveFloat


class AccessTuning(Table):
    refusal_memory: PositiveFloat
    invite_lifetime: PositiveFloat
    link_lifetime: PositiveFloat
    code_attempts: PositiveInt
    code_attempt_window: PositiveFloat


class TelegramTuning(Table):
    long_poll: PositiveInt
    stall_margin: PositiveFloat
    send_timeout: PositiveFloat


class SlackTuning(Table):
    send_timeout: PositiveFloat
    profile_lifetime: PositiveFloat
    ping_every: PositiveFloat


class MatrixTuning(Table):
    long_poll: PositiveFloat
    stall_margin: PositiveFloat
    send_timeout: PositiveFloat
    key_wait: PositiveFloat


class AttachmentTuning(Table):
    largest: PositiveInt
    fetch_timeout: PositiveFloat
    fetch_tries: PositiveInt
    at_once: PositiveInt
    image_edge: PositiveInt
    keep_images: PositiveFloat
    longest_text: PositiveInt
    reading_time: PositiveFloat
    passage: PositiveInt
    shown: PositiveInt


class MomentTuning(Table):
    window: PositiveFloat
    gathered: PositiveInt
    page: PositiveInt


class ChoreTuning(Table):
    lost_after: PositiveFloat
    retry: PositiveFloat
    retry_longest: PositiveFloat
    roster_every: PositiveFloat
    tidy_every: PositiveFloat
    keep_finished: PositiveFloat
