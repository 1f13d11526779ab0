"""The shape of the tables in configs/defaults.toml, which holds their values. Internal."""

from datetime import time

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat, PositiveInt


class SettingsGroup(BaseModel):
    """Settings that stand together in one TOML table."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class DatabaseTuning(SettingsGroup):
    connections: PositiveInt
    statement_timeout: PositiveFloat
    idle_transaction_timeout: PositiveFloat
    backups_kept: PositiveInt


class LeaseTuning(SettingsGroup):
    lifetime: PositiveFloat
    renewal: PositiveFloat


class WorkerTuning(SettingsGroup):
    turns: PositiveInt
    quick: PositiveInt
    tasks: PositiveInt
    background: PositiveInt
    tick: PositiveFloat
    drain: NonNegativeFloat
    settings_every: PositiveFloat


class HealthTuning(SettingsGroup):
    patience: PositiveFloat
    untaken: PositiveFloat
    answer_within: PositiveFloat


class TurnTuning(SettingsGroup):
    retry: PositiveFloat
    parked_retry: PositiveFloat
    parked_retry_longest: PositiveFloat
    lane_wait: PositiveFloat
    longest_message: PositiveInt


class ModelTuning(SettingsGroup):
    connect_timeout: PositiveFloat
    longest_call: PositiveFloat
    output_tokens: PositiveInt
    temperature: NonNegativeFloat
    triage_timeout: PositiveFloat


class MemoryTuning(SettingsGroup):
    conversation_tokens: PositiveInt
    weights: str
    similar: PositiveFloat
    similar_general: PositiveFloat
    similar_message: PositiveFloat
    similar_message_general: PositiveFloat
    similar_document: PositiveFloat
    similar_with_clue: PositiveFloat
    embedding_timeout: PositiveFloat


class LearningTuning(SettingsGroup):
    idle: PositiveFloat
    maintain_after: PositiveFloat


class ReminderTuning(SettingsGroup):
    open_per_person: PositiveInt
    nags: PositiveInt


class ListTuning(SettingsGroup):
    most_items: PositiveInt
    page: PositiveInt


class RouterTuning(SettingsGroup):
    weights: str


class ReflexTuning(SettingsGroup):
    check_every: PositiveInt


class DeliveryTuning(SettingsGroup):
    poll: PositiveFloat
    slow_poll: PositiveFloat
    retry: PositiveFloat
    retry_longest: PositiveFloat
    typing_every: PositiveFloat
    preview_after: NonNegativeFloat
    preview_every: PositiveFloat
    crowd: PositiveInt


class AttachmentTuning(SettingsGroup):
    largest: PositiveInt
    keep_images: PositiveFloat
    longest_text: PositiveInt
    longest_table: PositiveInt
    reading_time: PositiveFloat
    reading_memory: PositiveInt


class ServiceAddresses(SettingsGroup):
    brave: str
    places: str
    forecast: str


class SpeechTuning(SettingsGroup):
    longest: PositiveInt
    time: PositiveFloat
    memory: PositiveInt


class CalculateTuning(SettingsGroup):
    time: PositiveFloat
    memory: PositiveInt


class MomentTuning(SettingsGroup):
    page: PositiveInt


class ChoreTuning(SettingsGroup):
    lost_after: PositiveFloat
    retry: PositiveFloat
    archive_after: PositiveFloat
    keep_finished: PositiveFloat


class ToolTuning(SettingsGroup):
    timeout: PositiveFloat
    longest_result: PositiveInt
    largest_download: PositiveInt
    largest_output: PositiveInt
    exchanges: PositiveInt
    start_timeout: PositiveFloat


class ActTuning(SettingsGroup):
    steps: PositiveInt
    calls: PositiveInt
    tokens: PositiveInt
    seconds: PositiveFloat


class TaskTuning(SettingsGroup):
    cycles: PositiveInt


class NudgeTuning(SettingsGroup):
    quiet_from: time
    quiet_until: time


class DriftTuning(SettingsGroup):
    idle: PositiveFloat
    activated: PositiveFloat


class PersonaTuning(SettingsGroup):
    substantial: PositiveInt


class VaultTuning(SettingsGroup):
    settled: PositiveFloat
    settled_last: PositiveFloat


class WebTuning(SettingsGroup):
    session_lifetime: PositiveInt
    requests: PositiveInt
    reply_wait: PositiveFloat
