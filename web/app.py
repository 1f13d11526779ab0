"""The application: the shared routes, and those of each feature that the runtime has."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version

from fastapi import APIRouter, FastAPI
from fastapi.staticfiles import StaticFiles

from core.base.webhooks import Webhook
from core.db.runtime import Runtime
from web import errors, open_routes
from web.api import chat as chat_api
from web.callers import AppState
from web.dashboard import chat as chat_page
from web.dashboard import reference, sign_in
from web.feature import WebFeature
from web.features.registry import WEB_FEATURES
from web.guard import Guard


def create_app(app_state: AppState, hooks: Mapping[str, Webhook]) -> FastAPI:
    runtime = app_state.runtime
    declared = {feature.name for feature in runtime.features.declared}
    features = [feature for feature in WEB_FEATURES if feature.name in declared]
    app = FastAPI(title="Bethink", version=version("bethink"), docs_url=None, redoc_url=None)
    app.state.bethink = app_state
    app.state.menu = [entry for feature in features for entry in feature.menu]
    for router in _routers(runtime, features, hooks):
        app.router.routes += router.routes  # `include_router` would analyse every route a second time.
    app.mount("/static", StaticFiles(packages=[("web.dashboard", "static")]))
    app.add_middleware(Guard, app_state=app_state)
    errors.add_handlers(app)
    return app


def _routers(runtime: Runtime, features: Sequence[WebFeature], hooks: Mapping[str, Webhook]) -> list[APIRouter]:
    """Return the routers in the order of the API reference, which has the owner's routes after everyone's."""
    routers = [chat_api.router, chat_page.router, sign_in.router, reference.router]
    for feature in features:
        routers += [*feature.api, *feature.pages]
    for feature in features:
        routers += [*feature.owner_api, *feature.owner_pages]
    routers.append(open_routes.routes(runtime, hooks))
    for feature in features:
        routers += [make_router(runtime) for make_router in feature.other_routes]
    return [*routers, chat_page.fallback_router]
