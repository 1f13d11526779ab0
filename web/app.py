"""Every route, put together."""

from collections.abc import Mapping
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.routing import Route

from core.base.webhooks import Webhook
from web import errors, monitoring, open_routes, tool_webhooks
from web.api import catalogue as api
from web.callers import AppState
from web.dashboard import catalogue as pages
from web.guard import Guard
from web.mcp_server import McpServer


def create_app(app_state: AppState, hooks: Mapping[str, Webhook]) -> FastAPI:
    app = FastAPI(title="Bethink", version=version("bethink"), docs_url=None, redoc_url=None)
    app.state.bethink = app_state
    for module in (*api.FOR_ALL, *api.FOR_THE_OWNER, *pages.OPEN, *pages.FOR_ALL, *pages.FOR_THE_OWNER):
        app.include_router(module.router)
    app.include_router(tool_webhooks.routes(app_state.runtime), include_in_schema=False)
    app.include_router(open_routes.routes(app_state.runtime, hooks))
    app.include_router(monitoring.routes(app_state.runtime))
    app.router.routes.append(Route("/mcp", McpServer()))
    app.mount("/static", StaticFiles(packages=[("web.dashboard", "static")]))
    app.add_middleware(Guard, app_state=app_state)
    errors.attach(app)
    return app
