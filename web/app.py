"""Every route, put together."""

from collections.abc import Mapping
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.routing import Route

from core.webhooks import Webhook
from web import errors, monitoring, open_routes, tool_webhooks
from web.api import health, keys, people, providers, settings
from web.callers import Backstage
from web.dashboard import account, models, onboarding, platforms, schedule, sign_in, tool_settings
from web.dashboard import health as health_page
from web.dashboard import people as people_page
from web import errors, open_routes, tool_webhooks
from web.api import chat, conversations, keys, lists, me, memory, moments, nudges, programs, reminders, tasks
from web.callers import Backstage
from web.dashboard import account, behaviour, keeping, knowing, reference, sign_in
from web.dashboard import chat as chat_page
from web.guard import Guard
from web.mcp_server import McpServer

API = (
    health,
    people,
    programs,
    chat,
    conversations,
    memory,
    moments,
    reminders,
    lists,
    tasks,
    nudges,
    me,
    keys,
    settings,
    providers,
)
PAGES = (
    health_page,
    people_page,
    sign_in,
    keeping,
    chat_page,
    knowing,
    behaviour,
    account,
    onboarding,
    models,
    platforms,
    tool_settings,
    schedule,
    reference,
)


def create_app(backstage: Backstage, hooks: Mapping[str, Webhook]) -> FastAPI:
    app = FastAPI(title="Bethink", version=version("bethink"), docs_url=None, redoc_url=None)
    app.state.backstage = backstage
    for module in (*API, *PAGES):
        app.include_router(module.router)
    app.include_router(tool_webhooks.routes(backstage.install), include_in_schema=False)
    app.include_router(open_routes.routes(backstage.install, hooks))
    app.include_router(monitoring.routes(backstage.install))
    app.router.routes.append(Route("/mcp", McpServer()))
    app.mount("/static", StaticFiles(packages=[("web.dashboard", "static")]))
    app.add_middleware(Guard, backstage=backstage)
    errors.attach(app)
    return app
