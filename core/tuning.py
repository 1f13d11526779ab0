"""The shape of the tables in configs/defaults.toml, which holds their values. Internal."""

from datetime import time

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt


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
    failed_within: PositiveFloat
    listed: PositiveInt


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


class ModelTuning(Table):
    connect_timeout: PositiveFloat
    longest_call: PositiveFloat
    output_tokens: PositiveInt
    temperature: NonNegativeFloat
    triage_timeout: PositiveFloat


class MemoryTuning(Table):
    history: PositiveInt
    history_follow_up: PositiveInt
    history_off_topic: PositiveInt
    last_exchange: PositiveInt
    history_step: PositiveInt
    excerpt: PositiveInt
    listed: PositiveInt
    candidates: PositiveInt
    shortlist: PositiveInt
    common: PositiveInt
    weights: str
    sitting_gap: PositiveFloat
    told_within: PositiveFloat
    own_words: PositiveFloat
    faded: PositiveFloat
    other_time: PositiveFloat
    relevance: PositiveFloat
    similar: PositiveFloat
    similar_general: PositiveFloat
    similar_message: PositiveFloat
    similar_message_general: PositiveFloat
    similar_document: PositiveFloat
    similar_with_clue: PositiveFloat
    spread: PositiveFloat
    spread_steps: PositiveInt
    spread_links: PositiveInt
    deep_steps: PositiveInt
    deep_leads: PositiveInt
    deep_room: PositiveFloat
    embed_after: NonNegativeFloat
    embedding_timeout: PositiveFloat
    embedding_rest: NonNegativeFloat
    shares: dict[str, PositiveInt]


class LearningTuning(Table):
    turns: PositiveInt
    batch: PositiveInt
    own_excerpt: PositiveInt
    call_overhead: PositiveInt
    embedded_on_import: PositiveInt
    nearby: PositiveInt
    tries: PositiveInt
    cases: PositiveInt
    news: PositiveInt
    stable_after: PositiveInt
    notes: PositiveInt
    profile: PositiveInt
    longest_note: PositiveInt
    longest_rule: PositiveInt
    rules: PositiveInt
    idle: PositiveFloat
    maintain_after: PositiveFloat
    alike: PositiveFloat
    faded: PositiveFloat
    profile_confidence: PositiveFloat
    pin_salience: PositiveFloat
    forget_similar: PositiveFloat
    confirm_within: PositiveFloat


class ReminderTuning(Table):
    open_per_person: PositiveInt
    longest_text: PositiveInt
    late_after: PositiveFloat
    draft_lifetime: PositiveFloat
    listed: PositiveInt
    prompts_per_person: PositiveInt
    nags: PositiveInt
    shortest_gap: PositiveFloat
    shortest_prompt_gap: PositiveFloat
    snooze: PositiveFloat
    nag_every: PositiveFloat


class ListTuning(Table):
    most_lists: PositiveInt
    most_items: PositiveInt
    longest_name: PositiveInt
    longest_item: PositiveInt
    page: PositiveInt
    in_prompt: PositiveInt


class RouterTuning(Table):
    weights: str
    exact: PositiveFloat
    reminding: PositiveFloat
    dangling: PositiveFloat
    near_tie: PositiveFloat
    likely: PositiveFloat
    direct_confidence: PositiveFloat
    review_after: PositiveFloat
    step: PositiveFloat
    furthest: PositiveFloat
    review_sample: PositiveInt


class TopicTuning(Table):
    fast: PositiveInt
    slow: PositiveInt
    settled_after: PositiveInt
    leak: PositiveFloat
    drift: PositiveFloat
    surprise: PositiveFloat
    threshold: PositiveFloat
    near: PositiveFloat
    young_similarity: PositiveFloat
    expiry: PositiveFloat


class ReflexTuning(Table):
    reach: PositiveFloat
    forget_after: PositiveFloat
    clean: PositiveInt
    check_every: PositiveInt


class DeliveryTuning(Table):
    poll: PositiveFloat
    slow_poll: PositiveFloat
    retry: PositiveFloat
    retry_longest: PositiveFloat
    sends_in_doubt: PositiveInt
    safe_sends_in_doubt: PositiveInt
    background_chats: PositiveInt
    typing_after: NonNegativeFloat
    typing_every: PositiveFloat
    preview_after: NonNegativeFloat
    preview_every: PositiveFloat
    crowd: PositiveInt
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
    backfill_reach: PositiveInt
    backfill_every: PositiveFloat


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
    reading_memory: PositiveInt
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
    archive_after: PositiveFloat
    keep_finished: PositiveFloat


class ToolTuning(Table):
    timeout: PositiveFloat
    longest_result: PositiveInt
    largest_download: PositiveInt
    search_results: PositiveInt
    largest_output: PositiveInt
    memory: PositiveInt
    exchanges: PositiveInt
    webhook_rate: PositiveInt
    webhook_size: PositiveInt
    start_timeout: PositiveFloat
    longest_timeout: PositiveFloat
    shortest_gap: PositiveFloat
    webhook_age: PositiveFloat


class ActTuning(Table):
    steps: PositiveInt
    calls: PositiveInt
    tokens: PositiveInt
    repeats: PositiveInt
    in_hand: PositiveInt
    record: PositiveInt
    hints_after: PositiveInt
    hints: PositiveInt
    seconds: PositiveFloat
    similar: PositiveFloat
    similar_asked: PositiveFloat
    approval_lifetime: PositiveFloat
    quick: PositiveFloat
    cheap: PositiveFloat
    preference_lifetime: PositiveFloat
    critic_threshold: PositiveFloat
    critic_trust: PositiveFloat
    critic_rate: PositiveFloat
    weights: dict[str, NonNegativeFloat]


class TaskTuning(Table):
    active: PositiveInt
    cycles: PositiveInt
    steps_per_cycle: PositiveInt
    most_steps: PositiveInt
    longest_goal: PositiveInt
    longest_step: PositiveInt
    result: PositiveInt
    alike: PositiveFloat
    proposal_lifetime: PositiveFloat
    lifetime: PositiveFloat


class FocusTuning(Table):
    strays: PositiveInt
    length: PositiveFloat
    longest: PositiveFloat
    on_topic: PositiveFloat


class NudgeTuning(Table):
    quiet_from: time
    quiet_until: time
    gaps: tuple[PositiveFloat, ...]
    most_ignored: PositiveInt
    longest_backoff: PositiveInt
    furthest: PositiveInt
    brief_items: PositiveInt
    musing_gap: PositiveFloat
    after_conversation: PositiveFloat
    answer_within: PositiveFloat
    muted: PositiveFloat
    feedback_lifetime: PositiveFloat
    lifetime: PositiveFloat
    sitting: PositiveFloat
    notice: PositiveFloat
    moment_age: PositiveFloat
    moment_similar: PositiveFloat
    brief_late: PositiveFloat


class DriftTuning(Table):
    threads: PositiveInt
    thread_tries: PositiveInt
    thread_steps: PositiveInt
    thread_tokens: PositiveInt
    idle: PositiveFloat
    gap: PositiveFloat
    worth: PositiveFloat
    activated: PositiveFloat
    recurs: PositiveFloat
    repeats: PositiveFloat
    like_a_task: PositiveFloat
    plan_gap: PositiveFloat
    thread_gap: PositiveFloat
    seeds: dict[str, NonNegativeFloat]


class ContextTuning(Table):
    sightings: PositiveInt
    learned: PositiveInt
    habit_least: PositiveInt
    stable: PositiveFloat
    cooldown: PositiveFloat
    confident: PositiveFloat
    absence: PositiveFloat
    sighting_gap: PositiveFloat
    habit_span: PositiveFloat


class PersonaTuning(Table):
    substantial: PositiveInt
    step: PositiveFloat
    daily: PositiveFloat
    furthest: PositiveFloat
    exchanges: tuple[PositiveInt, ...]
    traits: tuple[NonNegativeInt, ...]
    baseline: dict[str, PositiveFloat]


class VaultTuning(Table):
    batch: PositiveInt
    embedded_on_add: PositiveInt
    captures: PositiveInt
    listed: PositiveInt
    page_rows: PositiveInt
    opened: PositiveInt
    settled: PositiveFloat
    away: PositiveFloat
    settled_last: PositiveFloat
    reworded: PositiveFloat


class WebTuning(Table):
    link_lifetime: PositiveFloat
    session_lifetime: PositiveInt
    keys: PositiveInt
    requests: PositiveInt
    body: PositiveInt
    spaces: PositiveInt
    presence: PositiveFloat
    passing: PositiveFloat
    reply_wait: PositiveFloat
