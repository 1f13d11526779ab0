"""The shape of the tables in configs/defaults.toml, which holds their values. Internal."""

from datetime import time

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat, PositiveInt


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class DatabaseTuning(Table):
    connections: PositiveInt
    statement_timeout: PositiveFloat
    idle_transaction_timeout: PositiveFloat
    backups_kept: PositiveInt


class LeaseTuning(Table):
    lifetime: PositiveFloat
    renewal: PositiveFloat


class WorkerTuning(Table):
    turns: PositiveInt
    quick: PositiveInt
    tasks: PositiveInt
    background: PositiveInt
    tick: PositiveFloat
    drain: NonNegativeFloat
    settings_every: PositiveFloat


class HealthTuning(Table):
    patience: PositiveFloat
    untaken: PositiveFloat
    answer_within: PositiveFloat


class TurnTuning(Table):
    retry: PositiveFloat
    parked_retry: PositiveFloat
    parked_retry_longest: PositiveFloat
    lane_wait: PositiveFloat
    longest_message: PositiveInt


class ModelTuning(Table):
    connect_timeout: PositiveFloat
    longest_call: PositiveFloat
    output_tokens: PositiveInt
    temperature: NonNegativeFloat
    triage_timeout: PositiveFloat


class MemoryTuning(Table):
    history: PositiveInt
    history_follow_up: PositiveInt
    weights: str
    similar: PositiveFloat
    similar_general: PositiveFloat
    similar_message: PositiveFloat
    similar_message_general: PositiveFloat
    similar_document: PositiveFloat
    similar_with_clue: PositiveFloat
    embedding_timeout: PositiveFloat


class LearningTuning(Table):
    idle: PositiveFloat
    maintain_after: PositiveFloat


class ReminderTuning(Table):
    open_per_person: PositiveInt
    nags: PositiveInt


class ListTuning(Table):
    most_items: PositiveInt
    page: PositiveInt


class RouterTuning(Table):
    weights: str


class ReflexTuning(Table):
    check_every: PositiveInt


class DeliveryTuning(Table):
    poll: PositiveFloat
    slow_poll: PositiveFloat
    retry: PositiveFloat
    retry_longest: PositiveFloat
    typing_every: PositiveFloat
    preview_after: NonNegativeFloat
    preview_every: PositiveFloat
    crowd: PositiveInt


class AttachmentTuning(Table):
    largest: PositiveInt
    keep_images: PositiveFloat
    longest_text: PositiveInt
    reading_time: PositiveFloat
    reading_memory: PositiveInt


class MomentTuning(Table):
    page: PositiveInt


class ChoreTuning(Table):
    lost_after: PositiveFloat
    retry: PositiveFloat
    archive_after: PositiveFloat
    keep_finished: PositiveFloat


class ToolTuning(Table):
    timeout: PositiveFloat
    longest_result: PositiveInt
    largest_download: PositiveInt
    largest_output: PositiveInt
    exchanges: PositiveInt
    start_timeout: PositiveFloat


class ActTuning(Table):
    steps: PositiveInt
    calls: PositiveInt
    tokens: PositiveInt
    seconds: PositiveFloat


class TaskTuning(Table):
    cycles: PositiveInt


class NudgeTuning(Table):
    quiet_from: time
    quiet_until: time


class DriftTuning(Table):
    idle: PositiveFloat
    activated: PositiveFloat


class PersonaTuning(Table):
    substantial: PositiveInt


class VaultTuning(Table):
    settled: PositiveFloat
    settled_last: PositiveFloat


class WebTuning(Table):
    session_lifetime: PositiveInt
    requests: PositiveInt
    reply_wait: PositiveFloat
