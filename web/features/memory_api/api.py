"""Memory for other programs."""

from datetime import UTC, datetime
from typing import Annotated, Self
from uuid import UUID

from fastapi import Query
from pydantic import AfterValidator, BaseModel, Field, ValidationInfo, field_validator

from core.features.memory_api import briefing, deposits, store
from core.features.memory_api.store import Space
from core.features.personal_data import erasure as personal_data_erasure
from core.memory.hits import Hit
from web.api.schemas import IdempotencyKey, Name, NotBlank, RequestBody, ResponseBody, Storable, api_router
from web.callers import AnyKey, Caller
from web.errors import BadField, not_found

router = api_router("Memory for programs")


def _instant(at: datetime) -> datetime:
    if not 1900 < at.year < 3000:
        raise ValueError("must be a time after 1900")
    return at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)


class Turn(BaseModel):
    """A message as OpenAI's API has it. Other fields, and parts that are not text, are ignored."""

    role: deposits.Role
    content: Annotated[str, Field(max_length=100_000), Storable] | None = Field(
        None, validate_default=True, description="Only an assistant's may be left out."
    )
    name: Name | None = Field(None, description="Who said it.")
    id: Name | None = Field(None, description="Your own id, which comes back in evidence.")
    at: Annotated[datetime, AfterValidator(_instant)] | None = Field(
        None, description="Default: now. UTC unless it says."
    )

    @field_validator("content", mode="before", json_schema_input_type=str | list[dict[str, object]] | None)
    @classmethod
    def _text_of_parts(cls, content: object, given: ValidationInfo) -> object:
        if content is None and given.data.get("role") != "assistant":
            raise ValueError("Field required")
        if isinstance(content, list) and all(isinstance(part, dict) for part in content):
            return "\n".join(part["text"] for part in content if isinstance(part.get("text"), str))
        return content


class Addressed(RequestBody):
    container: Name | None = Field(None, description="A space apart from the main memory, made on first use.")
    user: Name | None = Field(None, description="For an application's key: one of its users, made on first use.")

    def space(self, caller: Caller) -> Space:
        if self.user and not caller.credential.app:
            raise BadField("user", "only an application's key has users; see bethink key create --app", 403)
        return Space(caller.credential.app, self.user or "", self.container or "")


class Turns(Addressed):
    messages: list[Turn] = Field(min_length=1, max_length=1000)
    conversation: Name | None = Field(None, description="Turns with the same name are read as one conversation.")
    learn_now: bool = Field(
        default=False, description="Draw facts at once, not after ten idle minutes or twenty turns."
    )


class Question(Addressed):
    query: Annotated[str, Field(min_length=1, max_length=8000), NotBlank]


class Erasable(Addressed):
    everything: bool = Field(default=False, description="Every container and user that this key lists.")


class Job(BaseModel):
    job: UUID
    status: deposits.Status = Field(description="Its messages can be found in every one; done adds what was learned.")
    messages: int


class Evidence(BaseModel):
    id: str
    kind: str
    text: str
    at: datetime
    score: float
    speaker: str | None
    valid_to: datetime | None = Field(description="When it stopped being true.")

    @classmethod
    def of(cls, hit: Hit) -> Self:
        return cls(
            id=hit.imported_id or f"{hit.item.kind}:{hit.id}",
            kind=hit.kind,
            text=hit.text,
            at=hit.at,
            score=round(hit.score, 4),
            speaker=hit.author,
            valid_to=hit.valid_to,
        )


class Answer(BaseModel):
    text: str
    evidence: list[Evidence]
    note: str = Field("", exclude_if=lambda note: not note, description="Why there is evidence and no text.")


class Used(ResponseBody):
    user: str
    container: str


@router.post("/process", status_code=202)
def process(caller: AnyKey, body: Turns, idempotency_key: IdempotencyKey = None) -> Job:
    """Store turns of a conversation, and return at once."""
    said = (turn for turn in body.messages if turn.content and turn.content.strip())
    turns = [deposits.DepositedTurn(turn.role, turn.content or "", turn.name, turn.id, turn.at) for turn in said]
    if not turns:
        raise BadField("messages", "none has any text in its content")
    runtime = caller.runtime
    try:
        with runtime.database.transaction() as tx:
            deposit_id = deposits.add(
                tx,
                runtime.settings,
                caller.account,
                body.space(caller),
                turns,
                now=runtime.clock.now(),
                conversation=body.conversation or "",
                key=idempotency_key,
                at_once=body.learn_now,
            )
    except deposits.KeyReused:
        raise BadField("Idempotency-Key", "it was used before, with other messages", 409) from None
    return job(caller, deposit_id)


@router.get("/jobs/{id}")
def job(caller: AnyKey, id: UUID) -> Job:
    """Show how far a call of /v1/process has got."""
    with caller.runtime.database.transaction() as tx:
        if (deposit := deposits.get(tx, caller.account, caller.credential.app, id)) is None:
            raise not_found("job")
    return Job(job=deposit.id, status=deposit.status(caller.runtime.settings), messages=deposit.messages)


async def _answer(caller: Caller, body: Question, *, deep: bool) -> Answer:
    app_state = caller.app_state
    space = body.space(caller)
    found = await app_state.run_model_work(
        lambda: briefing.brief(caller.runtime, app_state.models, caller.account, space, body.query, deep=deep)
    )
    return Answer(text=found.text, evidence=[Evidence.of(each) for each in found.evidence], note=found.note)


@router.post("/context")
async def context(caller: AnyKey, body: Question) -> Answer:
    """Return a short brief of what memory holds on a request. It is empty when nothing is relevant."""
    return await _answer(caller, body, deep=False)


@router.post("/deep-memory")
async def deep_memory(caller: AnyKey, body: Question) -> Answer:
    """Search in several steps, and answer a question. [1] in the text is the first piece of evidence."""
    return await _answer(caller, body, deep=True)


@router.get("/spaces")
def list_spaces(caller: AnyKey) -> list[Used]:
    """List the containers that this key can read and, for an application's key, its users."""
    with caller.runtime.database.transaction() as tx:
        return [Used.model_validate(each) for each in store.listing(tx, caller.account, caller.credential.app)]


@router.delete("/spaces", status_code=204)
def erase_space(caller: AnyKey, which: Annotated[Erasable, Query()]) -> None:
    """Erase a container, all of an application's user, or all that an application has stored."""
    space = which.space(caller)
    runtime = caller.runtime
    names_a_space = bool(space.user or space.container)
    if which.everything == names_a_space:
        raise BadField("container", "name a container or a user, or else say everything=true")
    user = None if which.everything else space.user
    with runtime.database.transaction() as tx:
        scopes = store.scopes(tx, caller.account, space.app, user, which.container)
        if not scopes:
            raise not_found("container or user")
        personal_data_erasure.clear_spaces(tx, runtime.clock.now(), scopes)
